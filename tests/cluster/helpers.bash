# Loaded by every test that needs a part of a cluster.
# shellcheck source=../e2e/helpers.bash
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/helpers.bash"

# unpack_packages FOLDER PACKAGE...: unpacks Debian packages there, unless an earlier run has.
# Installing them would add users, configuration and running daemons to the system.
unpack_packages() {
    timeout 200 "$ROOT/share/packaging/unpack-packages" "$1" "$(dpkg --print-architecture)" "${@:2}"
}
