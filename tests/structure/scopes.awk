# Flattens a .hpcstruct file, ours or HPCToolkit's, into one line for each range of addresses:
#   START <tab> END <tab> function / loop FILE:LINE / FILE:LINE / inlined function / FILE:LINE
# The addresses are decimal, and the files are base names.
function attribute(name,    text) {
    if (!match($0, " " name "=\"[^\"]*"))
        return ""
    text = substr($0, RSTART + length(name) + 3, RLENGTH - length(name) - 3)
    if (text ~ /&/) {
        gsub(/&lt;/, "<", text); gsub(/&gt;/, ">", text); gsub(/&quot;/, "\"", text)
        gsub(/&amp;/, "\\&", text)
    }
    return text
}

function enter(step, source, is_site) {
    sub(/.*\//, "", source)
    depth++
    path[depth] = path[depth - 1] step
    file[depth] = source == "" ? file[depth - 1] : source
    site[depth] = is_site
}

function place() {
    return file[depth] ":" attribute("l")
}

{ tag = $1 }
tag == "<F" { enter("", attribute("n")) }
tag == "<P" { enter(attribute("n")) }
tag == "<L" { enter("", attribute("f")); path[depth] = path[depth] " / loop " place() }
tag == "<A" && site[depth] { enter(" / " site[depth] " / " attribute("n"), attribute("f")); next }
tag == "<A" { enter("", attribute("f")); site[depth] = place() }
tag ~ /^<\/[FPLA]>/ { depth-- }
tag == "<S" {
    count = split(attribute("v"), bounds, /[^0-9a-fx]+/)
    for (i = 2; i < count; i += 2)
        printf "%.0f\t%.0f\t%s / %s\n", hex(bounds[i]), hex(bounds[i + 1]), path[depth], place()
}
