//! Measures the editor on large trees: `cargo bench -p treewright --bench frames [-- SECTION]`.

mod editing;
mod frames;
mod heap;
mod loading;
mod measure;
mod projects;
mod window;

/// Runs one section by name, or all.
fn main() {
    let argument = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let only = argument.as_deref();
    let sections: [(&str, fn()); 6] = [
        ("frames", frames::frames),
        ("editing", editing::editing),
        ("palette", editing::palette),
        ("scaling", loading::scaling),
        ("project", loading::large_project),
        ("idle", frames::idle),
    ];
    if only.is_some_and(|only| sections.iter().all(|(name, _)| *name != only)) {
        eprintln!("The sections are {}.", sections.map(|(name, _)| name).join(", "));
    }
    for (_, section) in sections.into_iter().filter(|(name, _)| only.is_none_or(|only| only == *name)) {
        section();
        println!();
    }
}
