/**
 * Where each operation is served. Its input is one flat object: the fields that the path names go there, and the rest
 * into the query of a GET or the JSON body of a POST. This file loads no schema, so that clients start quickly.
 */
export const ENDPOINTS = {
  whoami: "GET /v1/whoami",

  createSession: "POST /v1/sessions",
  listSessions: "GET /v1/sessions",
  getSession: "GET /v1/sessions/{session_id}",
  updateSession: "POST /v1/sessions/{session_id}/update",
  handOff: "POST /v1/sessions/{session_id}/handoff",
  answerHandoff: "POST /v1/sessions/{session_id}/handoff/answer",
  checkRecipient: "GET /v1/recipients/check",
  completeId: "GET /v1/ids",

  beginRun: "POST /v1/sessions/{session_id}/runs",
  listRuns: "GET /v1/sessions/{session_id}/runs",
  appendEvents: "POST /v1/sessions/{session_id}/runs/{run_id}/events",
  appendToRun: "POST /v1/runs/{run_id}/events",
  ingest: "POST /v1/sessions/{session_id}/ingest",
  readLog: "GET /v1/sessions/{session_id}/events",
  locateEvents: "POST /v1/sessions/{session_id}/events/locate",

  createBranch: "POST /v1/sessions/{session_id}/branches",
  listBranches: "GET /v1/sessions/{session_id}/branches",
  switchBranch: "POST /v1/sessions/{session_id}/branches/switch",
  compareBranches: "GET /v1/sessions/{session_id}/branches/compare",
  mergeBranch: "POST /v1/sessions/{session_id}/branches/merge",
  acquireLease: "POST /v1/sessions/{session_id}/leases",
  releaseLease: "POST /v1/sessions/{session_id}/leases/release",

  getCheckpoint: "GET /v1/sessions/{session_id}/checkpoint",
  noteCheckpoint: "POST /v1/sessions/{session_id}/checkpoint",
  probe: "GET /v1/sessions/{session_id}/probe",
  resume: "GET /v1/sessions/{session_id}/resume",
  expand: "GET /v1/sessions/{session_id}/expand",
  expandCursor: "GET /v1/cursors/{cursor}/expand",
  search: "GET /v1/search",
  activity: "GET /v1/activity",

  listNotes: "GET /v1/notes",
  addNote: "POST /v1/notes",
  updateNote: "POST /v1/notes/{note_id}/update",
  forgetNote: "POST /v1/notes/{note_id}/forget",
  listOfferedRules: "GET /v1/offered-rules",
  declineOfferedRule: "POST /v1/offered-rules/{offer_id}/decline",

  addArtifact: "POST /v1/sessions/{session_id}/artifacts",
  listArtifacts: "GET /v1/sessions/{session_id}/artifacts",
  getArtifact: "GET /v1/artifacts/{artifact_id}",
  saveSnapshot: "POST /v1/sessions/{session_id}/snapshots",
  listSnapshots: "GET /v1/sessions/{session_id}/snapshots",
  loadSnapshot: "GET /v1/snapshots/{snapshot_id}",
  grantSnapshot: "POST /v1/snapshots/{snapshot_id}/grant",
  revokeSnapshot: "POST /v1/snapshots/{snapshot_id}/revoke",
  recordWorkspace: "POST /v1/sessions/{session_id}/workspace",
  getWorkspace: "GET /v1/sessions/{session_id}/workspace",
  listWorkspaces: "GET /v1/sessions/{session_id}/workspaces",
  diffWorkspace: "GET /v1/sessions/{session_id}/workspace/diff",
  screenWorkspace: "POST /v1/sessions/{session_id}/workspace/screen",

  verify: "GET /v1/verify",
  erase: "POST /v1/sessions/{session_id}/erase",
  eraseEverywhere: "POST /v1/erase",
  scrubTexts: "POST /v1/sessions/{session_id}/scrub",
  scrubRunTexts: "POST /v1/runs/{run_id}/scrub",
  deleteSession: "POST /v1/sessions/{session_id}/delete",
  sealSession: "POST /v1/sessions/{session_id}/seal",
  prune: "POST /v1/admin/prune",
  rebuild: "POST /v1/admin/rebuild",

  createToken: "POST /v1/admin/tokens",
  listTokens: "GET /v1/admin/tokens",
  revokeToken: "POST /v1/admin/tokens/{token_id}/revoke",
  listUsers: "GET /v1/admin/users",
  setUser: "POST /v1/admin/users/set",
  disableUser: "POST /v1/admin/users/disable",
  transferSession: "POST /v1/admin/sessions/{session_id}/transfer",
  getSettings: "GET /v1/settings",
  setSetting: "POST /v1/admin/settings",
} as const;

export type Operation = keyof typeof ENDPOINTS;
