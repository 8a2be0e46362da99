//! The product's shapes and limits, the choice of a method, and the tiles that threads share.
//!
//! Each method adds an element's terms in an order of its own, so the shapes alone choose among them. Within a
//! method, the order depends on neither layouts nor tiles.

use super::{fold, tiny};
use crate::cpu::pool;
use crate::engine::{Accumulator, Product, Products, copy, gemm, write_apart};
use crate::layout::{Layout, even_part};
use crate::memory::{Growing, Output, View};
use crate::tuning::{FEW_VECTORS, FOLD_WIDTH, GEMM_TILE, TINY_PRODUCT_ELEMS};
use crate::types::{DType, Fault, Result, Shape, argument, shape};

/// That of two square matrices of 16,384 rows. Views that repeat elements could otherwise ask for years of work.
const MOST_MULTIPLY_ADDS: usize = 1 << 42;

/// Checks a product, and gives its shape: that of `torch.matmul`.
fn result_shape(a: &View, b: &View) -> Result<Shape> {
    let (dtype, other) = (a.dtype()?, b.dtype()?);
    if !dtype.is_float() {
        return Err(Fault::Undefined { operation: "matmul", dtype, instead: DType::F32 }.into());
    } else if other != dtype {
        return Err(argument(format!("matmul needs operands of one type, not {dtype} and {other}")));
    }

    let (a, b) = (a.dims(), b.dims());
    let refuse = |why: std::fmt::Arguments| argument(format!("matmul cannot multiply shapes {a:?} and {b:?}: {why}"));
    if a.is_empty() || b.is_empty() {
        return Err(refuse(format_args!("each needs at least one axis")));
    }
    let [(a_batch, a_matrix), (b_batch, b_matrix)] = [a, b].map(|dims| dims.split_at(dims.len().saturating_sub(2)));
    let ((rows, terms), (b_terms, cols)) = (a_matrix.split_at(a_matrix.len() - 1), b_matrix.split_at(1));
    let (terms, b_terms) = (terms[0], b_terms[0]);
    if terms != b_terms {
        return Err(refuse(format_args!("the first has {terms} columns, but the second has {b_terms} rows")));
    }
    let mut result = shape::broadcast(a_batch, b_batch)
        .ok_or_else(|| refuse(format_args!("their batch axes {a_batch:?} and {b_batch:?} do not broadcast")))?;
    result.extend(rows.iter().chain(cols).copied());

    if shape::count(&result, usize::MAX)?.saturating_mul(terms) > MOST_MULTIPLY_ADDS {
        return Err(refuse(format_args!("that takes more than {MOST_MULTIPLY_ADDS} multiply-adds, the limit")));
    }
    if !result.contains(&0) {
        [a, b].into_iter().try_for_each(shape::check_visits)?;
    }
    Ok(result)
}

/// Writes the product of `a` and `b`, which `output` may overlap. Half-width floats are summed in `f32`.
pub fn matmul(a: &View, b: &View, output: Output) -> Result<()> {
    let result = a.dtype()?;
    let output = &output.place(result, &result_shape(a, b)?)?;
    if output.len() == 0 {
        return Ok(());
    } else if a.len() == 0 {
        return copy(&View::of(&[0f32], Layout::new(&[], &[])?)?, output);
    }
    write_apart([*a, *b], output, |output| {
        let products = Products::new(a, b, output)?;
        if result == DType::F64 { multiply::<f64>(&products) } else { multiply::<f32>(&products) }
    })
}

fn multiply<T: Accumulator>(products: &Products) -> Result<()> {
    let elements = |[m, k, n]: [usize; 3]| m * k + k * n + m * n;
    let (sizes @ [m, k, n], [all_m, _, all_n]) = (products.first.sizes(), products.joined_sizes);
    let batch = products.count() * m * n / (all_m * all_n);
    // The pool measures work in bytes moved, and a multiply-add takes about as long as one.
    let work = products.count() * (elements(sizes) * size_of::<T>() + m * k * n);
    let threads = pool::threads_for(work);
    let tiles = if threads == 1 { 1 } else { (2 * threads).div_ceil(products.count()) };

    if batch >= tiny::LEAST_BATCH && elements(products.joined_sizes) <= TINY_PRODUCT_ELEMS {
        tiny::multiply::<T>(products, work)
    } else if all_m.min(all_n) <= FEW_VECTORS {
        let width = even_part(m.max(n), m.max(n).div_ceil(tiles).min(FOLD_WIDTH)).next_multiple_of(fold::TOGETHER);
        for_each_tile(products, if m <= n { [m, width] } else { [width, n] }, work, |tile, own| {
            fold::multiply::<T>(if m <= n { tile } else { tile.transposed() }, own)
        })
    } else {
        for_each_tile(products, gemm_tile([m, n], tiles), work, gemm::<T>)
    }
}

/// Large tiles, since each copies its operands, but at least `wanted` of them if they can be had.
fn gemm_tile(sizes: [usize; 2], wanted: usize) -> [usize; 2] {
    // The crate's kernels work on whole blocks of up to this many rows and columns.
    const BLOCK: usize = 16;

    let mut tile = sizes.map(|size| even_part(size, *GEMM_TILE.end()).next_multiple_of(BLOCK));
    loop {
        let longer = usize::from(tile[1] > tile[0]);
        if sizes[0].div_ceil(tile[0]) * sizes[1].div_ceil(tile[1]) >= wanted || tile[longer] <= *GEMM_TILE.start() {
            return tile;
        }
        tile[longer] = (tile[longer] / 2).next_multiple_of(BLOCK);
    }
}

/// Shares out every product's tiles of so many rows and columns. The terms of one element stay with one thread.
fn for_each_tile<T: Default>(
    products: &Products,
    [height, width]: [usize; 2],
    work: usize,
    multiply: impl Fn(Product, &mut [Growing<T>; 3]) -> Result<()> + Sync,
) -> Result<()> {
    let [m, _, n] = products.first.sizes();
    let (across, each) = (n.div_ceil(width), m.div_ceil(height) * n.div_ceil(width));
    pool::split(products.count() * each, work, |mut tiles| {
        let (mut own, mut next) = (Default::default(), tiles.start % each);
        products.runs(tiles.start / each..tiles.end.div_ceil(each), 1, |run| {
            let product = run.get(0);
            for (tile, _) in (std::mem::take(&mut next)..each).zip(&mut tiles) {
                let (row, col) = (tile / across * height, tile % across * width);
                multiply(product.part(row..m.min(row + height), col..n.min(col + width)), &mut own)?;
            }
            Ok(())
        })
    })
}
