//! Small copies of image files. One background thread decodes them, one at a time, so memory stays bounded.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use egui::mutex::Mutex;
use egui::{ColorImage, Context, Id, TextureHandle, TextureOptions};
use image::{DynamicImage, ImageDecoder, ImageReader};
use treewright_model::MAX_FILE_BYTES;

/// An image may have as many pixels as a square of this side.
const MAX_SQUARE_SIDE: u64 = 4096;
const THUMBNAIL_SIDE: u32 = 192;
/// About 19 MB of textures, and more than fit on a screen.
const MAX_CACHED: usize = 128;
/// How often a file that is on show is checked for changes.
const RECHECK_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Default)]
pub enum Thumbnail {
    /// It has not been read yet, or there is no such file.
    #[default]
    Absent,
    Ready(TextureHandle),
    /// With the cause.
    Refused(String),
}

#[derive(Default)]
struct Entry {
    thumbnail: Thumbnail,
    /// Of the file that the thumbnail was made from.
    modified: Option<SystemTime>,
    /// When the worker was last asked to look at the file.
    checked: Option<Instant>,
    is_queued: bool,
    /// The cache's count of requests when this was last asked for.
    last_use: u64,
}

#[derive(Default)]
struct Cache {
    entries: HashMap<PathBuf, Entry>,
    requests: u64,
    worker: Option<JoinHandle<()>>,
}

type SharedCache = Arc<Mutex<Cache>>;

/// Answers at once, and never touches the disk. The window is woken when there is something new to show.
pub fn thumbnail(ctx: &Context, file: PathBuf) -> Thumbnail {
    let shared = shared_cache(ctx);
    let mut cache = shared.lock();
    if cache.entries.len() >= MAX_CACHED && !cache.entries.contains_key(&file) {
        let oldest = cache.entries.values().map(|entry| entry.last_use).min();
        cache.entries.retain(|_, entry| Some(entry.last_use) != oldest);
    }
    cache.requests += 1;
    let requests = cache.requests;
    let entry = cache.entries.entry(file).or_default();
    entry.last_use = requests;
    if entry.checked.is_none_or(|checked| checked.elapsed() >= RECHECK_INTERVAL) {
        (entry.checked, entry.is_queued) = (Some(Instant::now()), true);
    }
    let (thumbnail, is_queued) = (entry.thumbnail.clone(), entry.is_queued);
    if is_queued && cache.worker.as_ref().is_none_or(JoinHandle::is_finished) {
        let (shared, ctx) = (shared.clone(), ctx.clone());
        cache.worker = Some(std::thread::spawn(move || work(&shared, &ctx)));
    }
    thumbnail
}

fn shared_cache(ctx: &Context) -> SharedCache {
    ctx.data_mut(|data| data.get_temp_mut_or_default::<SharedCache>(Id::new("thumbnails")).clone())
}

fn work(cache: &SharedCache, ctx: &Context) {
    while let Some((file, known)) = next_job(cache) {
        let metadata = file.metadata().ok().filter(std::fs::Metadata::is_file);
        let modified = metadata.as_ref().and_then(|metadata| metadata.modified().ok());
        if modified == known {
            continue;
        }
        let thumbnail = match metadata.map(|metadata| decode(&file, metadata.len())) {
            Some(Ok(pixels)) => {
                Thumbnail::Ready(ctx.load_texture(file.to_string_lossy(), pixels, TextureOptions::LINEAR))
            }
            Some(Err(cause)) => Thumbnail::Refused(cause.to_string()),
            None => Thumbnail::Absent,
        };
        if let Some(entry) = cache.lock().entries.get_mut(&file) {
            (entry.thumbnail, entry.modified) = (thumbnail, modified);
        }
        ctx.request_repaint();
    }
}

/// The queued file that was drawn last, and the version that the cache has. If there is none, the worker must end.
fn next_job(cache: &SharedCache) -> Option<(PathBuf, Option<SystemTime>)> {
    let mut cache = cache.lock();
    let queued = cache.entries.iter_mut().filter(|(_, entry)| entry.is_queued);
    let Some((file, entry)) = queued.max_by_key(|(_, entry)| entry.last_use) else {
        cache.worker = None;
        return None;
    };
    entry.is_queued = false;
    Some((file.clone(), entry.modified))
}

/// An image past the limits is refused from its header, before any pixel is read.
fn decode(file: &Path, bytes: u64) -> Result<ColorImage, Box<dyn std::error::Error>> {
    if bytes > MAX_FILE_BYTES {
        return Err(format!("the file is past the limit of {} MiB", MAX_FILE_BYTES >> 20).into());
    }
    let decoder = ImageReader::open(file)?.into_decoder()?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > MAX_SQUARE_SIDE * MAX_SQUARE_SIDE {
        return Err(
            format!("{width} × {height} is past the limit of {MAX_SQUARE_SIDE} × {MAX_SQUARE_SIDE} pixels").into()
        );
    }
    let small = DynamicImage::from_decoder(decoder)?.thumbnail(THUMBNAIL_SIDE, THUMBNAIL_SIDE).into_rgba8();
    Ok(ColorImage::from_rgba_unmultiplied([small.width() as usize, small.height() as usize], &small))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asks for a file, and again once the worker has finished.
    fn settled(ctx: &Context, file: &Path) -> Thumbnail {
        thumbnail(ctx, file.to_owned());
        while shared_cache(ctx).lock().worker.as_ref().is_some_and(|worker| !worker.is_finished()) {
            std::thread::yield_now();
        }
        thumbnail(ctx, file.to_owned())
    }

    #[test]
    fn an_image_past_a_limit_is_refused_before_its_pixels_are_read() {
        let (folder, ctx) = (tempfile::TempDir::new().unwrap(), Context::default());
        let cause =
            |file: &Path| if let Thumbnail::Refused(cause) = settled(&ctx, file) { cause } else { String::new() };

        let wide = folder.path().join("wide.jpg");
        image::RgbImage::new(8, 8).save(&wide).unwrap();
        let mut bytes = std::fs::read(&wide).unwrap();
        // The height and width stand five bytes after the start-of-frame marker.
        let size = bytes.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap() + 5;
        bytes[size..size + 4].copy_from_slice(&[8192_u16.to_be_bytes(); 2].concat());
        std::fs::write(&wide, bytes).unwrap();
        assert_eq!(cause(&wide), "8192 × 8192 is past the limit of 4096 × 4096 pixels");

        let long = folder.path().join("long.png");
        std::fs::File::create(&long).unwrap().set_len(MAX_FILE_BYTES + 1).unwrap();
        assert_eq!(cause(&long), "the file is past the limit of 64 MiB");
    }

    #[test]
    fn only_the_latest_thumbnails_are_kept() {
        let (folder, ctx) = (tempfile::TempDir::new().unwrap(), Context::default());
        let textures = || ctx.tex_manager().read().num_allocated();
        let before = textures();
        for number in 0..MAX_CACHED + 3 {
            let file = folder.path().join(format!("{number}.png"));
            image::RgbaImage::new(100, 1).save(&file).unwrap();
            assert!(matches!(settled(&ctx, &file), Thumbnail::Ready(_)), "{number}");
        }
        assert_eq!(textures() - before, MAX_CACHED);
        assert!(!shared_cache(&ctx).lock().entries.contains_key(&folder.path().join("0.png")));
    }

    #[test]
    fn a_thumbnail_follows_its_file() {
        let (folder, ctx) = (tempfile::TempDir::new().unwrap(), Context::default());
        let file = folder.path().join("a.png");
        let size_when_rechecked = || {
            shared_cache(&ctx).lock().entries.values_mut().for_each(|entry| entry.checked = None);
            if let Thumbnail::Ready(texture) = settled(&ctx, &file) { Some(texture.size()) } else { None }
        };
        assert_eq!(size_when_rechecked(), None);
        image::RgbaImage::new(400, 200).save(&file).unwrap();
        assert_eq!(size_when_rechecked(), Some([192, 96]));
        std::fs::remove_file(&file).unwrap();
        assert_eq!(size_when_rechecked(), None);
    }
}
