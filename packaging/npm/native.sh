# shellcheck shell=sh disable=SC2154
# Read by skills.js, whose path is in $skills_launcher, when /bin/sh runs that. Becomes the native
# binary, or returns, and leaves it to Node to look further or to say what is missing.
# The variables have a prefix so that none of the caller's is changed.

case $(PATH=$PATH:/usr/bin:/bin uname -sm 2>/dev/null) in
  "Linux x86_64") skills_platform=linux-x64 ;;
  "Linux aarch64") skills_platform=linux-arm64 ;;
  "Darwin x86_64") skills_platform=darwin-x64 ;;
  "Darwin arm64") skills_platform=darwin-arm64 ;;
  *) return ;;
esac

# The binary's package is inside this one after a global install by npm, and otherwise beside it.
skills_package=${skills_launcher%/bin/*}
for skills_packages in "$skills_package/node_modules" "$skills_package/.."; do
  skills_binary=$skills_packages/skills-lint-$skills_platform/bin/skills
  if [ -x "$skills_binary" ]; then
    exec "$skills_binary" "$@"
  fi
done
