//! What the templates are given: the inventory, in C# terms.

use crate::operation::Operation;
use densor::raw::DType;
use densor::raw::ops::row::Row;
use densor::raw::ops::table::{AxisOp, ElementwiseOp};
use densor_ffi::{Status, code_of, csharp_type};
use interoptopus::inventory::{RustInventory, TypeId};
use interoptopus::lang::constant::Value;
use interoptopus::lang::meta::{Docs, Emission, FileEmission, Module};
use interoptopus::lang::types::{PrimitiveValue, TypeKind, VariantKind};
use serde::Serialize;

// The templates declare `Status`, the one enum that crosses as itself, as a byte.
const _: () = assert!(size_of::<Status>() == 1);

/// Where an enum may be public.
const NAMESPACES: [&str; 4] = ["Densor", "Densor.Audio", "Densor.Generation", "Densor.Vision"];

#[derive(Serialize)]
pub struct Model {
    enums: Vec<Declaration>,
    constants: Vec<Member>,
    structs: Vec<Declaration>,
    /// The exports that return a status.
    functions: Vec<Declaration>,
    dtypes: Vec<Member>,
    elementwise: Vec<Operation>,
    along_axis: Vec<Operation>,
}

#[derive(Default, Serialize)]
struct Declaration {
    name: String,
    /// Where it is public, if it is.
    namespace: &'static str,
    export: String,
    summary: String,
    members: Vec<Member>,
    /// The names of a function's outputs.
    outputs: Vec<String>,
}

/// A variant, a field or a parameter.
#[derive(Clone, Default, Serialize)]
struct Member {
    name: String,
    summary: String,
    ty: String,
    /// The type that the raw layer takes it as.
    raw: String,
    value: String,
}

fn pascal_case(snake: &str) -> String {
    snake.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

fn camel_case(snake: &str) -> String {
    snake[..1].to_owned() + &pascal_case(snake)[1..]
}

/// The comment of a public enum is XML already.
fn xml(docs: &Docs) -> String {
    docs.lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" ")
}

fn summary(docs: &Docs) -> String {
    xml(docs).replace('&', "&amp;").replace('<', "&lt;")
}

fn namespace(emission: &Emission) -> &'static str {
    let Emission::FileEmission(FileEmission::CustomModule(module)) = emission else { return "" };
    NAMESPACES.into_iter().find(|name| Module::from_str(name) == *module).expect("a namespace of Densor")
}

/// A whole number is an `int` where it fits one.
fn constants(inventory: &RustInventory) -> Vec<Member> {
    let mut all = Vec::from_iter(inventory.constants.values().map(|constant| {
        let whole = |value: i128| {
            let ty = if i32::try_from(value).is_ok() {
                "int"
            } else if i64::try_from(value).is_ok() {
                "long"
            } else {
                "ulong"
            };
            (ty, value.to_string())
        };
        let (ty, value) = match constant.value {
            Value::Primitive(PrimitiveValue::Usize(value)) => whole(value as i128),
            Value::Primitive(PrimitiveValue::U64(value)) => whole(value.into()),
            Value::Primitive(PrimitiveValue::F64(value)) => ("double", format!("{value:?}")),
            _ => panic!("{} must be a usize, a u64 or an f64", constant.name),
        };
        let name = pascal_case(&constant.name.to_lowercase());
        Member { name, summary: summary(&constant.docs), ty: ty.into(), value, ..Member::default() }
    }));
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all
}

fn type_name(inventory: &RustInventory, id: &TypeId) -> String {
    let ty = &inventory.types[id];
    match (&ty.kind, ty.name.as_str()) {
        (TypeKind::ReadPointer(target) | TypeKind::ReadWritePointer(target), _) => type_name(inventory, target) + "*",
        (_, "u8") => "byte".into(),
        (_, "u16") => "ushort".into(),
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
    let enums = exported.map(|ty| ty.name.as_str()).chain(["DType", "ElementwiseOp", "AxisOp"]);
    let longest = enums.filter(|name| raw == "uint" && named.ends_with(name)).max_by_key(|name| name.len());
    let ty = longest.unwrap_or(&raw).to_owned();
    Member { ty, raw: if raw.ends_with('*') { "nint".into() } else { raw }, ..Member::default() }
}

impl Model {
    pub fn read(inventory: &RustInventory) -> Self {
        let (mut enums, mut structs, mut functions) = (Vec::new(), Vec::new(), Vec::new());
        let declare = |export: &str, name: String, docs: &Docs, members: Vec<Member>| Declaration {
            name,
            export: export.into(),
            summary: summary(docs),
            outputs: members.iter().filter(|it| it.ty == "Output*").map(|it| it.name.clone()).collect(),
            members,
            ..Declaration::default()
        };
        for ty in inventory.types.values() {
            match &ty.kind {
                TypeKind::Enum(it) => {
                    let variants = it.variants.iter().map(|variant| match variant.kind {
                        VariantKind::Unit(value) => Member {
                            name: variant.name.clone(),
                            summary: xml(&variant.docs),
                            value: value.to_string(),
                            ..Member::default()
                        },
                        VariantKind::Tuple(_) => panic!("{}::{} carries data", ty.name, variant.name),
                    });
                    let plain = declare(&ty.name, ty.name.clone(), &ty.docs, variants.collect());
                    enums.push(Declaration { namespace: namespace(&ty.emission), summary: xml(&ty.docs), ..plain });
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
            value: code_of(dtype).to_string(),
            ..Member::default()
        }));
        let codes = |rows: &[Row]| {
            rows.iter()
                .enumerate()
                .map(|(code, row)| Member { name: row.name.into(), value: code.to_string(), ..Member::default() })
                .collect()
        };
        for (name, summary, members) in [
            ("DType", "An element type that has values. Any other is 0.", dtypes.clone()),
            ("ElementwiseOp", "An operation on each element.", codes(ElementwiseOp::ROWS)),
            ("AxisOp", "An operation along an axis.", codes(AxisOp::ROWS)),
        ] {
            enums.push(Declaration { name: name.into(), summary: summary.into(), members, ..Declaration::default() });
        }
        for declarations in [&mut enums, &mut structs, &mut functions] {
            declarations.sort_by(|a, b| a.name.cmp(&b.name));
        }
        let [elementwise, along_axis] =
            [ElementwiseOp::ROWS, AxisOp::ROWS].map(|rows| rows.iter().map(Operation::from).collect());
        Self { enums, constants: constants(inventory), structs, functions, dtypes, elementwise, along_axis }
    }

    pub fn type_names(&self) -> impl Iterator<Item = &str> {
        self.enums.iter().chain(&self.structs).map(|declaration| declaration.name.as_str())
    }
}
