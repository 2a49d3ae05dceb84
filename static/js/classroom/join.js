/** The entry of the page on which a student gives their name. */

import "../page.js";
import { forgetClass } from "./forget.js";

forgetClass(location.pathname.replace(/\/$/, ""));
