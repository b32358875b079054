// The table's one script runs twice: in the page for the screens, and in a worker for all that signs, checks, stores or thinks.
import { serve } from "./background.js";
import { start } from "./start.js";

if (typeof document === "undefined") serve();
else start();
