import { dispatch } from "../frame/dispatch.ts";

void dispatch(process.argv.slice(2));
