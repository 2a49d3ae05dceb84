/** The entry of the lab's own page. */

import { Lab } from "../shared/lab.js";
import { mountPanels } from "./panels.js";

mountPanels(new Lab());
