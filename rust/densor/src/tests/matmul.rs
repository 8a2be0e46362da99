use super::model::Value::Float;
use super::test_tensor::TestTensor;
use super::*;
use crate::memory::{Item, Output};
use crate::ops::matmul::matmul;
use crate::tuning::{FEW_VECTORS, FOLD_DEPTH, FOLD_WIDTH, GEMM_DEPTH, GEMM_TILE};
use ndarray::{Array4, ArrayD, Axis};

const FLOATS: [DType; 4] = [DType::F16, DType::BF16, DType::F32, DType::F64];

/// Batch, rows, terms and columns: tiny products, folds and tiled ones, on both sides of their thresholds.
fn sizes() -> Vec<[usize; 4]> {
    let mut rng = Rng::with_seed(seed());
    let mut sizes = Vec::new();
    for _ in 0..20 {
        sizes.push([rng.usize(..40), rng.usize(..6), rng.usize(..6), rng.usize(..6)]);
        sizes.push([rng.usize(1..3), rng.usize(1..=FEW_VECTORS + 1), rng.usize(1..70), rng.usize(1..70)]);
        sizes.push([rng.usize(1..3), rng.usize(1..70), rng.usize(1..70), rng.usize(1..=FEW_VECTORS + 1)]);
        sizes.push([rng.usize(1..3), rng.usize(5..40), rng.usize(1..40), rng.usize(5..40)]);
    }
    for more in [0, 1] {
        sizes.extend([[1, 2, FOLD_DEPTH + more, 9], [1, 1, 50, FOLD_WIDTH + more]]);
        sizes.extend([[1, 9, GEMM_DEPTH + more, 17], [1, GEMM_TILE.end() + more, 20, GEMM_TILE.start() + more]]);
    }
    // Threads share these.
    sizes.extend([[4000, 3, 3, 3], [3, 70, 40, 70]]);
    sizes
}

/// Sums of products in f64. A batch of one serves every matrix of the other operand.
fn model(a: &Array4<f64>, b: &Array4<f64>) -> Array4<f64> {
    let ((_, batch, rows, terms), (outer, _, _, cols)) = (a.dim(), b.dim());
    Array4::from_shape_fn((outer, batch, rows, cols), |(i, j, row, col)| {
        (0..terms).fold(0.0, |sum, term| sum + a[[0, j, row, term]] * b[[i, 0, term, col]])
    })
}

fn holding(rng: &mut Rng, dtype: DType, values: &ArrayD<f64>) -> TestTensor {
    TestTensor::holding(rng, dtype, &values.mapv(|value| Float(value).bits(dtype)))
}

/// Small positive whole numbers sum exactly, in any order.
#[test]
fn multiplies_whole_numbers_exactly() {
    for_cases(sizes(), |rng, &[batch, rows, terms, cols]| {
        let (dtype, outer) = (FLOATS[rng.usize(..4)], rng.usize(1..3));
        let a = Array4::from_shape_simple_fn((1, batch, rows, terms), || f64::from(rng.u8(1..8)));
        let b = Array4::from_shape_simple_fn((outer, 1, terms, cols), || f64::from(rng.u8(1..8)));
        let expected = model(&a, &b).into_dyn().mapv(|value| Float(value).bits(dtype));
        let a = holding(rng, dtype, &a.index_axis_move(Axis(0), 0).into_dyn());
        let b = holding(rng, dtype, &b.into_dyn());
        let product = TestTensor::output(rng, Item::Number(dtype), expected.shape());
        at_every_setting(|| {
            matmul(&a.view(), &b.view(), Output::from(product.view_mut())).unwrap();
            product.check(&expected);
        });
    });
}

#[test]
fn layouts_and_settings_change_no_bit() {
    for_cases(sizes().into_iter().step_by(3), |rng, &[batch, rows, terms, cols]| {
        let dtype = FLOATS[rng.usize(2..4)];
        let a = ArrayD::from_shape_simple_fn(vec![batch, rows, terms], || rng.f64() - 0.5);
        let b = ArrayD::from_shape_simple_fn(vec![batch, terms, cols], || rng.f64() - 0.5);
        let mut first = None;
        at_every_setting(|| {
            let (a, b) = (holding(rng, dtype, &a), holding(rng, dtype, &b));
            let product = TestTensor::output(rng, a.item, &[batch, rows, cols]);
            matmul(&a.view(), &b.view(), Output::from(product.view_mut())).unwrap();
            product.check(first.get_or_insert_with(|| product.elements()));
        });
    });
}
