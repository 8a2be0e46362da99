//! Writes the generated C# to `bindings/generated`.

use std::error::Error;
use std::fs;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = densor_bindings::output_folder();
    let files = densor_bindings::generate()?;
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    for (name, text) in files {
        fs::write(folder.join(&name), text)?;
        println!("wrote bindings/generated/{name}");
    }
    Ok(())
}
