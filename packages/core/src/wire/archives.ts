/** The routes that carry an archive instead of JSON. */
export const ARCHIVE_PATHS = {
  backup: "/v1/admin/backup",
  restore: "/v1/admin/restore",
  /** GET gives one session's archive, and POST takes it in. */
  session: "/v1/sessions/{session_id}/archive",
} as const;

export const ARCHIVE_TYPE = "application/gzip";
