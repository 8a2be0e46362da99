//! A row of the operation table, in C# terms.

use densor::raw::ops::row::{Accepts, Form, Gives, Row};
use serde::Serialize;

#[derive(Serialize)]
pub struct Operation {
    /// Its name in the enum.
    code: &'static str,
    /// Its public name, with the result's type if the caller chooses that.
    name: String,
    summary: &'static str,
    /// The name of its second operand, if it has one.
    other: &'static str,
    /// The name of its first.
    first: &'static str,
    /// The result's element type.
    result: &'static str,
    /// Which elements it refuses, as a clause to add to a list.
    refuses: &'static str,
    form: String,
    symbol: &'static str,
    mirror: &'static str,
}

impl From<&Row> for Operation {
    fn from(row: &Row) -> Self {
        let (symbol, mirror) = match row.form {
            Form::Comparison(symbol, mirror) => (symbol, mirror),
            Form::Operator(symbol) | Form::MaskOperator(symbol) => (symbol, ""),
            _ => ("", ""),
        };
        Self {
            code: row.name,
            name: row.name.strip_suffix("As").map_or(row.name.into(), |name| format!("{name}<TOut>")),
            summary: row.doc.trim(),
            first: row.operands[0],
            other: row.operands.get(1).unwrap_or(&""),
            result: match row.gives {
                Gives::Same | Gives::Total | Gives::Fraction => "T",
                Gives::Mask => "bool",
                Gives::Positions => "long",
                Gives::Asked | Gives::AskedFloat => "TOut",
            },
            refuses: match (row.accepts, row.gives) {
                (Accepts::NotBool, _) => "the elements are bool",
                (Accepts::Float, _) | (_, Gives::Fraction) => "the elements are not floats",
                (_, Gives::AskedFloat) => "the result is not a float",
                (_, Gives::Total) => "the elements are neither floats nor <c>long</c>",
                (Accepts::Any | Accepts::Mixed, _) => "",
            },
            form: format!("{:?}", row.form).split('(').take(1).collect(),
            symbol,
            mirror,
        }
    }
}
