#!/usr/bin/env bash
# Runs a command beside the real agent CLIs, closed off from this machine: its own user, processes and home folder, an
# empty environment, and a network that has only loopback. Everything in it ends with the command.
#   sudo AGENTS_DIR=<folder where the CLIs were installed with npm> tests/relay/sandbox.sh COMMAND...
set -euo pipefail

if [ "${1:-}" != --inside ]; then
  : "${AGENTS_DIR:?must name the folder where the agent CLIs are installed: see docs/real-agents.md}"
  [ "$(id -u)" = 0 ] || { echo "The sandbox needs root, to make its namespaces." >&2; exit 2; }
  product=$(cd "$(dirname "$0")/../.." && pwd)
  stage=$(mktemp -d)
  trap 'rmdir "$stage"' EXIT
  env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin unshare --net --mount --pid --ipc --uts --fork --kill-child --mount-proc \
    bash "$0" --inside "$stage" "$product" "$(cd "$AGENTS_DIR" && pwd)" "$(readlink -f "$(command -v node)")" "$@"
  exit
fi

stage=$2 product=$3 agents=$4 node=$5
shift 5
ip link set lo up
hostname relay

mount -t tmpfs -o mode=755 none "$stage"
mkdir "$stage"/{dev,product,agents,bin}
touch "$stage/bin/node"
chown 1500:1500 "$stage/dev"
mount --bind -o ro "$product" "$stage/product"
mount --bind -o ro "$agents" "$stage/agents"
mount --bind -o ro "$node" "$stage/bin/node"
printf 'root:x:0:0::/root:/bin/bash\ndev:x:1500:1500::/home/dev:/bin/bash\n' > "$stage/passwd"
mount --bind "$stage/passwd" /etc/passwd
mount --rbind "$stage" /home
cd /home/product

# The machine's own homes, sockets and agent settings.
for folder in /root /run /tmp /etc/claude-code /etc/codex /etc/gemini-cli /etc/opencode /etc/profile.d; do
  [ ! -d "$folder" ] || mount -t tmpfs -o mode=1777 none "$folder"
done

# Not `exec`: this shell is process 1, and must stay to reap the processes whose parents end.
setpriv --reuid=1500 --regid=1500 --clear-groups env -i HOME=/home/dev USER=dev SHELL=/bin/bash LANG=C.UTF-8 \
  TERM=xterm-256color PATH=/home/bin:/home/agents/node_modules/.bin:/usr/bin:/bin RELAY_SANDBOX=1 "$@"
