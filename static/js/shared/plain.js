/** The entry of a page that has no script of its own. */

import "./carry-over.js";
import "./cookie-check.js";
