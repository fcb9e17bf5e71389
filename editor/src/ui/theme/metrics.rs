//! Spacing, text sizes and the sizes of widgets.

/// The spacing scale, in points.
pub mod space {
    pub const XS: f32 = 2.0;
    pub const S: f32 = 4.0;
    pub const M: f32 = 8.0;
    pub const L: f32 = 12.0;
    pub const XL: f32 = 16.0;
}

/// Text sizes, in points.
pub mod text {
    pub const SMALL: f32 = 11.5;
    pub const BODY: f32 = 13.0;
    pub const HEADING: f32 = 15.0;
    pub const ICON: f32 = 16.0;
}

/// The height of a list row, a button or a field.
pub const ROW_HEIGHT: f32 = 26.0;
/// The corner radius of rows, buttons and fields.
pub const RADIUS: u8 = 5;
