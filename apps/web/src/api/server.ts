// Where the page came from.

/** Whether this is a daemon's page, for one person, and not a team server's. */
export const IS_LOCAL: boolean = document.documentElement.dataset.access === "link";

/** With its path prefix, and without a closing slash. */
export const SERVER_URL: string = location.origin + location.pathname.replace(/\/+$/, "");
