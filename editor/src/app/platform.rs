//! What each system needs before the window opens.

use eframe::{EventLoopBuilder, UserEvent};

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

pub fn lacks_display() -> bool {
    cfg!(all(unix, not(target_os = "macos")))
        && !["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"].into_iter().any(is_set)
}

#[cfg_attr(windows, expect(unused_variables, reason = "Windows needs nothing"))]
pub fn configure_event_loop(builder: &mut EventLoopBuilder<UserEvent>) {
    // The default menu's Quit ends the process at once. Without it, Cmd+Q reaches the command that asks to save.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);

    // On Wayland winit reports no dropped files, and GNOME draws no frame. XWayland has both.
    #[cfg(all(unix, not(target_os = "macos")))]
    if is_set("DISPLAY") {
        winit::platform::x11::EventLoopBuilderExtX11::with_x11(builder);
    }
}

/// Lets go of the console. One that Windows opened for this program closes, and closing any other ends the editor no more.
///
/// The program is built for the console, since shells neither wait for any other kind nor report its exit code.
/// Its manifest asks Windows to open no console for it, which versions before 11 24H2 do not understand.
#[cfg(windows)]
#[expect(unsafe_code, reason = "the standard library has no call that leaves a console")]
pub fn detach_console() {
    use std::io::{self, IsTerminal};

    use windows_sys::Win32::System::Console::{self, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE};

    let streams = [
        (STD_INPUT_HANDLE, io::stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, io::stdout().is_terminal()),
        (STD_ERROR_HANDLE, io::stderr().is_terminal()),
    ];
    // SAFETY: the calls take no memory of ours, and the standard library reads a null handle as a closed stream.
    unsafe {
        // The console's handles close with it, and a file that is opened later may get the same number.
        for (stream, _) in streams.into_iter().filter(|(_, is_console)| *is_console) {
            Console::SetStdHandle(stream, std::ptr::null_mut());
        }
        Console::FreeConsole();
    }
}
