// The page's one script runs twice: in the page, and in a worker that does all the reading and checking.
import { serve } from "./background.js";
import { start } from "./start.js";

if (typeof document === "undefined") serve();
else start();
