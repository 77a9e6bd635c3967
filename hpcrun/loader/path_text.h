// Puts paths together without stdio.
// Signal-safe.
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

// Joins the strings into `path`. If they are too long it is left empty, and the result is false.
#define PATH_JOIN(path, ...) path_join(path, (const char *const[]){__VA_ARGS__, NULL})
bool path_join(char path[PATH_MAX], const char *const *parts);

// In lower-case hexadecimal. The text lasts to the end of the enclosing block.
#define HEX_TEXT(number) hex_text((char[HEX_TEXT_SIZE]){0}, number)
enum { HEX_TEXT_SIZE = 17 };
const char *hex_text(char buffer[HEX_TEXT_SIZE], uint64_t number);

// What follows the last slash.
const char *path_file_name(const char *path);
