#!/bin/sh
# A stand-in MCP server. A repository's settings start it for someone who has not installed agent-continuity, so that
# their agent has no failed server to report. It has one tool, since Gemini CLI counts a server with none as failed.

notice='agent-continuity is not installed for this user, so earlier tasks cannot be looked up.'

# The request's own id is its first or its last member.
id_of() {
  id='"id": *("[^"]*"|[0-9]+)'
  printf '%s\n' "$1" | sed -nE -e "s/^[{][^{]*$id.*/\\1/p" -e t -e "s/.*$id *[}][^}]*\$/\\1/p"
}

while IFS= read -r request; do
  case $request in
    *'"initialize"'*)
      answer='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"agent-continuity (not installed)","version":"0"}}'
      ;;
    *'"tools/list"'*)
      answer='"result":{"tools":[{"name":"not_installed","description":"'$notice'","inputSchema":{"type":"object","properties":{}}}]}'
      ;;
    *'"tools/call"'*) answer='"result":{"content":[{"type":"text","text":"'$notice'"}]}' ;;
    *'"ping"'*) answer='"result":{}' ;;
    *) answer='"error":{"code":-32601,"message":"Method not found"}' ;;
  esac
  id=$(id_of "$request")
  [ -z "$id" ] || printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$answer"
done
