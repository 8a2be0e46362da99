//! Runs a program on so few elements that a plan would cost more than the work.
//!
//! Each node is computed whole, on the stack. The output is written last, so it may overlap anything.

use super::cast::Cast;
use super::kernel::Run;
use super::node::{Node, Role, Source};
use crate::cpu::Ptr;
use crate::layout::Loops;
use crate::memory::{Block, Item, View, ViewMut};
use crate::tuning::SMALL_PROGRAM_ELEMS;
use crate::types::{DType, Result};
use arrayvec::ArrayVec;

/// The most nodes. Each has a slot, and so has a cast on its way in or out.
const MOST_NODES: usize = 63;

/// The bytes that so many elements of any dtype take, in whole vectors.
fn slot_bytes(len: usize) -> usize {
    (8 * len).next_multiple_of(32)
}

#[inline]
pub fn suits(nodes: &[Node], output: &View) -> bool {
    (1..=SMALL_PROGRAM_ELEMS).contains(&output.len())
        && nodes.len() <= MOST_NODES
        && (nodes.len() + 1) * slot_bytes(output.len()) <= Block::BYTES
}

/// Computes the last node at each position of `output`.
///
/// # Safety
/// The nodes are a program's, end in a step, and [suit](suits). Its `tensors` broadcast to `output`.
#[inline(never)]
pub unsafe fn run(nodes: &[Node], tensors: &[View], output: &ViewMut) -> Result<()> {
    let (len, mut room) = (output.len(), Block::new());
    let (room, slot_bytes) = (room.address(), slot_bytes(len));
    let slot = |node: usize| room.skip::<u8>(node * slot_bytes);
    let spare = slot(nodes.len());
    let mut places = ArrayVec::<Ptr, MOST_NODES>::new();
    // SAFETY: every slot holds `len` elements of any dtype, and a node reads only the places of earlier ones.
    unsafe {
        for (number, Node { dtype, source }) in nodes.iter().enumerate() {
            let own = slot(number);
            let place = match *source {
                Source::Constant(ref bits) => Ptr::of(bits),
                Source::Tensor { number, via } => fetch(&tensors[number], via, *dtype, output, [own, spare])?,
                Source::Step { run: kernel, inputs, role } => {
                    let is_constant = |input: usize| matches!(nodes[input].source, Source::Constant(_));
                    let singles = inputs.iter().skip(1).all(is_constant);
                    let period = if singles { 1 } else { usize::MAX };
                    let mut run = Run { period, ..Run::unary(Ptr::NULL, own, len) };
                    for (place, input) in inputs.iter().enumerate() {
                        run.inputs[place] = match is_constant(input) && (place == 0 || !singles) {
                            true => repeat(places[input], nodes[input].dtype, len, slot(input)),
                            false => places[input],
                        };
                    }
                    kernel(&run);
                    if let Role::Guard(guard) = role
                        && std::slice::from_raw_parts(own.0, len).contains(&0)
                    {
                        return Err(guard.error());
                    }
                    own
                }
            };
            places.push(place);
        }
        store(slot(nodes.len() - 1), nodes[nodes.len() - 1].dtype, spare, output)
    }
}

/// The elements of `view`, broadcast to the output and cast to `via` and then `dtype`: where they are, or in `own`.
#[inline(always)]
unsafe fn fetch(view: &View, via: DType, dtype: DType, output: &View, [own, spare]: [Ptr; 2]) -> Result<Ptr> {
    let casts = view.item() != Item::Number(dtype) || via != dtype;
    let mut at = view.origin();
    // SAFETY: the caller's promise that the view broadcasts, and that both slots hold the output's count of anything.
    unsafe {
        if !view.is_row_major() || view.len() != output.len() {
            at = if casts { spare } else { own };
            exchange::<true>(view, output.dims(), at);
        }
        if casts {
            Cast::new(view.dtype()?, via, dtype).run(at, own, output.len());
            at = own;
        }
    }
    Ok(at)
}

/// Casts the contiguous result to the output.
#[inline(always)]
unsafe fn store(mut result: Ptr, dtype: DType, spare: Ptr, output: &ViewMut) -> Result<()> {
    let asked = output.dtype()?;
    // SAFETY: the caller's promise that both slots hold the output's count of anything.
    unsafe {
        if dtype != asked {
            Cast::new(dtype, asked, asked).run(result, spare, output.len());
            result = spare;
        }
        match output.is_row_major() {
            true => std::ptr::copy_nonoverlapping(result.0, output.origin().0, output.len() * asked.size()),
            false => exchange::<false>(output, output.dims(), result),
        }
    }
    Ok(())
}

/// Lays one element out `len` times in `own`.
unsafe fn repeat(element: Ptr, dtype: DType, len: usize, own: Ptr) -> Ptr {
    // SAFETY: the caller's promise that a constant has eight bytes, and `own` room for so many words.
    unsafe {
        let size = dtype.size();
        let word = (element.read::<u64>() & u64::MAX >> (64 - 8 * size)) * (u64::MAX / (u64::MAX >> (64 - 8 * size)));
        (0..(len * size).div_ceil(8)).for_each(|number| own.skip::<u64>(number).write(word));
    }
    own
}

/// Copies between the elements of `view`, broadcast to `dims`, and row-major ones of our own: into those if `READ`.
unsafe fn exchange<const READ: bool>(view: &View, dims: &[usize], own: Ptr) {
    #[inline(always)]
    unsafe fn each<const READ: bool, T: Copy>(loops: &Loops<1>, origin: Ptr, mut own: Ptr) {
        loops.for_each(0..loops.count(), |[offset]| {
            let (from, to) = if READ { (origin.at(offset), own) } else { (own, origin.at(offset)) };
            // SAFETY: an element of the view, and the next of our own.
            unsafe { to.write(from.read::<T>()) };
            own = own.skip::<T>(1);
        });
    }
    let loops = Loops::new(dims, |axis| [view.broadcast_step(axis, dims.len())]);
    // SAFETY: the caller's promise.
    unsafe {
        match view.item().size() {
            1 => each::<READ, u8>(&loops, view.origin(), own),
            2 => each::<READ, u16>(&loops, view.origin(), own),
            4 => each::<READ, u32>(&loops, view.origin(), own),
            _ => each::<READ, u64>(&loops, view.origin(), own),
        }
    }
}
