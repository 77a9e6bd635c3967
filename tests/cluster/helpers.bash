# Loaded by every test that needs a part of a cluster.
# shellcheck source=../e2e/helpers.bash
source "$(dirname "${BASH_SOURCE[0]}")/../e2e/helpers.bash"

# unpack_packages FOLDER PACKAGE...: unpacks Debian packages there, unless an earlier run has.
# Installing them would add users, configuration and running daemons to the system.
unpack_packages() (
    local folder=$1 package
    [[ -d $folder ]] && return
    mkdir -p "$folder.partial" && cd "$folder.partial" && timeout 200 apt-get download -qq "${@:2}" || return
    for package in *.deb; do dpkg -x "$package" . && rm "$package" || return; done
    mv "$folder.partial" "$folder"
)
