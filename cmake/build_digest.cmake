# Writes OUTPUT, a source file that holds VERSION and a digest of every file under PIPELINE.
cmake_minimum_required(VERSION 3.25)
file(GLOB_RECURSE sources RELATIVE "${PIPELINE}" "${PIPELINE}/*")
foreach(source IN LISTS sources)
  file(SHA256 "${PIPELINE}/${source}" digest)
  string(APPEND digests "${source} ${digest}\n")
endforeach()
string(SHA256 digest "${digests}")
file(WRITE "${OUTPUT}" "namespace spritebake {
const char* program_version() { return \"${VERSION}\"; }
const char* source_digest() { return \"${digest}\"; }
}
")
