//! Lets the target `verifier` find Z3 where it was at build time.

fn main() {
    #[cfg(feature = "z3")]
    for folder in pkg_config::Config::new().cargo_metadata(false).probe("z3").into_iter().flat_map(|z3| z3.link_paths) {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", folder.canonicalize().unwrap_or(folder).display());
    }
    println!("cargo::rerun-if-env-changed=PKG_CONFIG_PATH");
}
