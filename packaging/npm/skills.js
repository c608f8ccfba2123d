#!/usr/bin/env node
":" //; skills_launcher=$(PATH=$PATH:/usr/bin:/bin readlink -f "$0" 2>/dev/null) && . "${skills_launcher%/*}/native.sh"
":" //; exec node "$0" "$@"
// Runs the native binary, which the package manager installed as this platform's optional package.
// A shell can run this file too, and reads only the two lines above: see `handOverToShell`.
"use strict";

const { spawn } = require("node:child_process");
const { chmodSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } = require("node:fs");
const { constants } = require("node:os");

/** @type {{ name: string, optionalDependencies: Record<string, string> }} */
const manifest = JSON.parse(readFileSync(`${__dirname}/../package.json`, "utf8"));

/** The code with which `skills` refuses a question. */
const REFUSED = 1;

/**
 * @param {string} reason
 * @param {string} fix
 * @returns {never}
 */
function refuse(reason, fix) {
  console.error(`${manifest.name}: ${reason}\n${fix}`);
  process.exit(REFUSED);
}

/** @returns {string} */
function findBinary() {
  const platform = `${process.platform}-${process.arch}`;
  const name = `${manifest.name}-${platform}`;
  const packages = Object.keys(manifest.optionalDependencies);
  if (!packages.includes(name)) {
    const platforms = packages.map((other) => other.replace(`${manifest.name}-`, ""));
    refuse(
      `there is no prebuilt binary for ${platform}, only for ${platforms.join(", ")}.`,
      "Build it from its repository with `cargo install --locked --git URL`.",
    );
  }
  try {
    return require.resolve(`${name}/bin/skills${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return refuse(
      `the package ${name}, which holds the binary, is not installed.`,
      "Install again on this machine, with optional dependencies allowed.",
    );
  }
}

/**
 * Makes /bin/sh the interpreter of this file, so that later runs start no JavaScript runtime.
 *
 * The package cannot come that way: on Windows, package managers write a shim that calls the
 * program which the first line names, and there is no /bin/sh.
 */
function handOverToShell() {
  // A shim, as pnpm's, calls Node on this file whatever its first line. bun hides how it was called.
  const isCalledByShim = process.argv[1].endsWith(".js") && !process.versions.bun;
  if (process.platform === "win32" || isCalledByShim) {
    return;
  }
  // It is replaced, not edited: it may be running, or be a hard link into a package manager's cache.
  const draft = `${__filename}.${process.pid}`;
  try {
    writeFileSync(draft, readFileSync(__filename, "utf8").replace(/^#!.*/, "#!/bin/sh"));
    chmodSync(draft, statSync(__filename).mode);
    renameSync(draft, __filename);
  } catch {
    // An install that cannot be written goes on starting Node.
    rmSync(draft, { force: true });
  }
}

/**
 * Ends this process as the binary ended.
 * @param {number | null} code
 * @param {NodeJS.Signals | null} signal
 */
function endAlike(code, signal) {
  if (signal === null) {
    process.exit(code ?? REFUSED);
  }
  // The code is a shell's for that signal, in case this runtime ignores it.
  process.exitCode = 128 + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}

const binary = findBinary();
handOverToShell();
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => refuse(`${binary} did not start: ${error.message}`, "Install again."));
child.on("exit", endAlike);
