/** The page at `/console`. It is a bundle of its own, so that the element carries none of it. */
import "./console/shell";
