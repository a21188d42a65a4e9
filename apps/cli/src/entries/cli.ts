import { dispatch } from "../frame/dispatch.ts";
import { reportFailure } from "../frame/failure.ts";

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  process.exit(error.code === "EPIPE" ? undefined : reportFailure(error, "json"));
});

void dispatch(process.argv.slice(2));
