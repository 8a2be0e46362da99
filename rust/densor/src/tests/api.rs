use super::exclusively;
use crate::{ErrorKind, Operand, Selector};
use ndarray::{Array1, Array2, ArrayD, array, s};

#[test]
fn takes_ndarray_views_of_any_layout() {
    let _turn = exclusively();
    let source = array![[1u8, 200, 3], [4, 5, 250]];
    let mut planes = Array2::<f32>::zeros((3, 2));
    crate::copy(&source.slice(s![.., ..;-1]), &mut planes.view_mut().reversed_axes()).unwrap();
    assert_eq!(planes, array![[3.0, 250.0], [200.0, 5.0], [1.0, 4.0]]);

    let (limits, mut clamped) = (array![100i16, 4], Array2::<f32>::zeros((3, 2)));
    crate::clamp(&planes, Operand::float(1.5), Operand::array(&limits), &mut clamped).unwrap();
    assert_eq!(clamped, array![[3.0, 4.0], [100.0, 4.0], [1.5, 4.0]]);

    let (mut counts, positions) = (Array1::<i32>::zeros(3), array![0i32, 2, -1]);
    crate::index_put(&mut counts, &[Selector::array(0, &positions)], &array![1], true).unwrap();
    assert_eq!(counts, array![1, 0, 2]);
}

#[test]
fn refuses_bad_input_with_its_values() {
    let _turn = exclusively();
    let (x, mut y) = (array![1u8, 2], Array1::<u8>::zeros(2));
    let error = crate::clamp(&x, Operand::NONE, Operand::int(256), &mut y).unwrap_err();
    assert_eq!(
        (error.kind(), error.to_string()),
        (ErrorKind::Argument, "the bound 256 is outside the range of u8".into())
    );

    let deep = ArrayD::<u8>::zeros(vec![1; 33]);
    assert_eq!(crate::copy(&deep, &mut y).unwrap_err().to_string(), "rank 33 is above the limit of 32");
    assert_eq!(crate::index(&x, &[Selector::array(1, &array![0i64])]).unwrap_err().kind(), ErrorKind::Index);
}

/// The bytes between an ndarray view's elements may be lent to another thread, so the channel split must not read them.
#[test]
fn never_reads_between_the_elements_of_a_view() {
    let _turn = exclusively();
    crate::cpu::choose_level(crate::cpu::Level::Avx2);
    let pixels = Array2::from_shape_fn((500, 4), |(pixel, channel)| (pixel + channel) as u64);
    let mut planes = Array2::<u64>::zeros((1, 500));
    let gaps = || pixels.slice(s![.., 1]).into_iter().map(|gap| std::ptr::from_ref(gap).cast::<u8>());
    let pairs = pixels.view().into_shape_with_order((1000, 2)).unwrap();
    gaps().for_each(|gap| sanitizer::poison(gap, 8, true));
    let copied = crate::copy(&pairs.slice(s![..500, ..1]).t(), &mut planes);
    gaps().for_each(|gap| sanitizer::poison(gap, 8, false));
    copied.unwrap();
    assert_eq!(planes, pairs.slice(s![..500, ..1]).t());
}

mod sanitizer {
    /// Under AddressSanitizer, makes any access to these bytes an error, or allows it again.
    pub fn poison(_at: *const u8, _len: usize, _poisoned: bool) {
        #[cfg(sanitized)]
        {
            unsafe extern "C" {
                safe fn __asan_poison_memory_region(at: *const u8, len: usize);
                safe fn __asan_unpoison_memory_region(at: *const u8, len: usize);
            }
            (if _poisoned { __asan_poison_memory_region } else { __asan_unpoison_memory_region })(_at, _len);
        }
    }
}
