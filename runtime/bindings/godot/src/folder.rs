//! Godot's `res://` paths and the project's own.

/// The project's folder. It ends with a slash.
pub struct Folder(pub String);

impl Folder {
    /// A file's path in the project.
    pub fn inside<'p>(&self, path: &'p str) -> Result<&'p str, String> {
        path.strip_prefix(&self.0).ok_or_else(|| format!("'{path}' is not a file in the project's folder, {}", self.0))
    }

    /// As a tree would name an asset, which may lie outside the folder.
    pub fn relative(&self, path: &str) -> String {
        match (path.strip_prefix(&self.0), path.strip_prefix("res://"), self.0.strip_prefix("res://")) {
            (Some(inside), ..) => inside.to_owned(),
            (None, Some(outside), Some(folder)) => "../".repeat(folder.matches('/').count()) + outside,
            _ => path.to_owned(),
        }
    }

    pub fn locate(&self, path: &str) -> String {
        format!("{}{path}", self.0)
    }
}
