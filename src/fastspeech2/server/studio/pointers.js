// Telling a click or a tap from a drag.

const MAX_CLICK_PIXELS = 3;
const MAX_TAP_PIXELS = 8;

/** @returns {?("x" | "y")} the axis along which a pointer has moved, if it has */
export function direction(down, now) {
  const [x, y] = [now.clientX - down.clientX, now.clientY - down.clientY].map(Math.abs);
  if (Math.hypot(x, y) <= (down.pointerType === "touch" ? MAX_TAP_PIXELS : MAX_CLICK_PIXELS)) {
    return null;
  }
  return x > y ? "x" : "y";
}
