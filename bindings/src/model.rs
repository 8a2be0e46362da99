//! What the templates are given: the inventory, in C# terms.

use crate::operation::Operation;
use densor::raw::DType;
use densor::raw::ops::row::Row;
use densor::raw::ops::table::{AxisOp, ElementwiseOp};
use densor_ffi::{Status, code_of, csharp_type};
use interoptopus::inventory::{RustInventory, TypeId};
use interoptopus::lang::meta::Docs;
use interoptopus::lang::types::{TypeKind, VariantKind};
use serde::Serialize;

// The templates declare `Status`, the one enum that crosses as itself, as a byte.
const _: () = assert!(size_of::<Status>() == 1);

#[derive(Serialize)]
pub struct Model {
    enums: Vec<Declaration>,
    structs: Vec<Declaration>,
    /// The exports that return a status.
    functions: Vec<Declaration>,
    dtypes: Vec<Member>,
    elementwise: Vec<Operation>,
    along_axis: Vec<Operation>,
}

#[derive(Serialize)]
struct Declaration {
    name: String,
    export: String,
    summary: String,
    members: Vec<Member>,
}

/// A variant, a field or a parameter.
#[derive(Clone, Default, Serialize)]
struct Member {
    name: String,
    summary: String,
    ty: String,
    /// The type that the raw layer takes it as.
    raw: String,
    value: isize,
}

fn pascal_case(snake: &str) -> String {
    snake.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn camel_case(snake: &str) -> String {
    snake[..1].to_owned() + &pascal_case(snake)[1..]
}

fn summary(docs: &Docs) -> String {
    docs.lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ").replace('<', "&lt;")
}

fn type_name(inventory: &RustInventory, id: &TypeId) -> String {
    let ty = &inventory.types[id];
    match (&ty.kind, ty.name.as_str()) {
        (TypeKind::ReadPointer(target) | TypeKind::ReadWritePointer(target), _) => type_name(inventory, target) + "*",
        (_, "u8") => "byte".into(),
        (_, "i16") => "short".into(),
        (_, "u32") => "uint".into(),
        (_, "i32") => "int".into(),
        (_, "u64") => "ulong".into(),
        (_, "f32") => "float".into(),
        (_, "f64") => "double".into(),
        (_, "i64") => "long".into(),
        (_, "usize") => "nuint".into(),
        (_, "isize") => "nint".into(),
        (_, name) => name.into(),
    }
}

/// A field or parameter. A `u32` whose name ends in an enum's, as `axis_op` does, has that enum's type in C#.
fn typed(inventory: &RustInventory, name: &str, id: &TypeId) -> Member {
    let (raw, named) = (type_name(inventory, id), pascal_case(name));
    let exported = inventory.types.values().filter(|ty| matches!(ty.kind, TypeKind::Enum(_)));
    let mut enums = exported.map(|ty| ty.name.as_str()).chain(["DType", "ElementwiseOp", "AxisOp"]);
    let ty = enums.find(|name| raw == "uint" && named.ends_with(name)).unwrap_or(&raw).to_owned();
    Member { ty, raw: if raw.ends_with('*') { "nint".into() } else { raw }, ..Member::default() }
}

impl Model {
    pub fn read(inventory: &RustInventory) -> Self {
        let (mut enums, mut structs, mut functions) = (Vec::new(), Vec::new(), Vec::new());
        let declare = |export: &str, name: String, docs: &Docs, members: Vec<Member>| Declaration {
            name,
            export: export.into(),
            summary: summary(docs),
            members,
        };
        for ty in inventory.types.values() {
            match &ty.kind {
                TypeKind::Enum(it) => {
                    let variants = it.variants.iter().map(|variant| match variant.kind {
                        VariantKind::Unit(value) => Member { name: variant.name.clone(), value, ..Member::default() },
                        VariantKind::Tuple(_) => panic!("{}::{} carries data", ty.name, variant.name),
                    });
                    enums.push(declare(&ty.name, ty.name.clone(), &ty.docs, variants.collect()));
                }
                TypeKind::Struct(it) => {
                    let fields = it.fields.iter().map(|field| Member {
                        name: pascal_case(&field.name),
                        summary: summary(&field.docs),
                        ..typed(inventory, &field.name, &field.ty)
                    });
                    structs.push(declare(&ty.name, ty.name.clone(), &ty.docs, fields.collect()));
                }
                _ => {}
            }
        }
        for function in inventory.functions.values() {
            if type_name(inventory, &function.signature.rval) == "Status" {
                let parameters = function.signature.arguments.iter().map(|argument| Member {
                    name: camel_case(&argument.name),
                    ..typed(inventory, &argument.name, &argument.ty)
                });
                let name = pascal_case(function.name.trim_start_matches("densor_"));
                functions.push(declare(&function.name, name, &function.docs, parameters.collect()));
            }
        }
        let dtypes = Vec::from(DType::ALL.map(|dtype| Member {
            name: format!("{dtype:?}"),
            ty: csharp_type(dtype).into(),
            value: code_of(dtype) as isize,
            ..Member::default()
        }));
        let codes = |rows: &[Row]| {
            rows.iter()
                .zip(0..)
                .map(|(row, value)| Member { name: row.name.into(), value, ..Member::default() })
                .collect()
        };
        for (name, summary, members) in [
            ("DType", "An element type that has values. Any other is 0.", dtypes.clone()),
            ("ElementwiseOp", "An operation on each element.", codes(ElementwiseOp::ROWS)),
            ("AxisOp", "An operation along an axis.", codes(AxisOp::ROWS)),
        ] {
            enums.push(Declaration { name: name.into(), export: name.into(), summary: summary.into(), members });
        }
        for declarations in [&mut enums, &mut structs, &mut functions] {
            declarations.sort_by(|a, b| a.name.cmp(&b.name));
        }
        let [elementwise, along_axis] =
            [ElementwiseOp::ROWS, AxisOp::ROWS].map(|rows| rows.iter().map(Operation::from).collect());
        Self { enums, structs, functions, dtypes, elementwise, along_axis }
    }

    pub fn type_names(&self) -> impl Iterator<Item = &str> {
        self.enums.iter().chain(&self.structs).map(|declaration| declaration.name.as_str())
    }
}
