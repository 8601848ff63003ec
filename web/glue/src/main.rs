//! Writes the JavaScript that loads the module. It is wasm-bindgen's own generator, without the test runner and the web
//! server that make its command slow to install.

fn main() -> anyhow::Result<()> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else { anyhow::bail!("usage: MODULE FOLDER") };
    wasm_bindgen_cli_support::Bindgen::new()
        .input_path(module)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(false)
        .remove_name_section(true)
        .generate(folder)
}
