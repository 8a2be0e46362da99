//! Generates the C# that calls `densor-ffi`.
//!
//! interoptopus writes the P/Invoke layer. It has no generics, and its structs and enums cost a copy on every
//! call, so an extension renders the rest from the same inventory, in the same run.

mod extension;
mod model;
mod operation;

use interoptopus_csharp::RustLibrary;
use interoptopus_csharp::dispatch::Dispatch;
use interoptopus_csharp::output::Target;
use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};

/// Where the generated files are committed.
pub fn output_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("generated")
}

/// Each generated file's name and text.
pub fn generate() -> Result<BTreeMap<String, String>, Box<dyn Error>> {
    const RAW: &str = "Interop.g.cs";
    let inventory = densor_ffi::inventory();
    let extension = extension::Typed::render(&model::Model::read(&inventory))?;
    let output = RustLibrary::builder(inventory)
        // Not "densor": on Windows that is the managed assembly's file name.
        .dll_name("densor_ffi")
        .dispatch(Dispatch::custom(|_, _| Target::new(RAW, "Densor.Native")))
        .with_extension(extension)
        .build()
        .process()?;
    let files = output.iter().map(|(name, text)| {
        // interoptopus makes its own types public; none of them is for users.
        let text = if name == RAW { text.replace("\npublic ", "\ninternal ") } else { text.clone() };
        (name.clone(), text.lines().map(|line| format!("{}\n", line.trim_end())).collect())
    });
    Ok(files.collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    #[test]
    fn the_committed_bindings_are_current() {
        let committed: BTreeMap<_, _> = fs::read_dir(output_folder())
            .unwrap()
            .map(|entry| entry.unwrap())
            .map(|entry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap()))
            .collect();
        assert!(committed == generate().unwrap(), "the bindings are stale: run scripts/bindings");
    }
}
