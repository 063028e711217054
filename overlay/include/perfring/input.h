// Keys and controller buttons, for a game that gives the overlay its events from any window
// library. It is for C and C++ alike. SDL's own numbers are the same.
#pragma once

// NOLINTBEGIN(readability-identifier-naming, performance-enum-size): it is C

/// A key that types a character is that character, in lower case. The other function keys follow F1
/// in order, up to F12.
enum {
    PERFRING_KEY_F1 = (1 << 30) + 58,
    PERFRING_KEY_SCROLL_LOCK = (1 << 30) + 71,
    PERFRING_KEY_PAUSE,
    PERFRING_KEY_INSERT,
    PERFRING_KEY_HOME,
    PERFRING_KEY_PAGE_UP,
    PERFRING_KEY_END = (1 << 30) + 77,
    PERFRING_KEY_PAGE_DOWN
};

/// Modifiers, to be combined with `|`.
enum { PERFRING_SHIFT = 0x1, PERFRING_CTRL = 0x40, PERFRING_ALT = 0x100 };

/// A controller's buttons, by their places on an Xbox one.
enum {
    PERFRING_PAD_A,
    PERFRING_PAD_B,
    PERFRING_PAD_X,
    PERFRING_PAD_Y,
    PERFRING_PAD_BACK,
    PERFRING_PAD_GUIDE,
    PERFRING_PAD_START,
    PERFRING_PAD_LEFT_STICK,
    PERFRING_PAD_RIGHT_STICK,
    PERFRING_PAD_LEFT_SHOULDER,
    PERFRING_PAD_RIGHT_SHOULDER,
    PERFRING_PAD_UP,
    PERFRING_PAD_DOWN,
    PERFRING_PAD_LEFT,
    PERFRING_PAD_RIGHT
};

// NOLINTEND(readability-identifier-naming, performance-enum-size)
