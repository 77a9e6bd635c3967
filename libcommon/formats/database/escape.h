// Strings in a database are printable ASCII, since other readers fail on anything else. Any other
// byte is stored as %XX, and so is a '%' that stands before two hexadecimal digits.
// A source file is copied under its stored name, so open it by that and show it unescaped.
#pragma once

// Both return a new string. Free with g_free.
char *name_escape(const char *name);
char *name_unescape(const char *stored);
