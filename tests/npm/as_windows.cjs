// Preloaded, this makes Node on Linux answer as its documentation says that it does on Windows.
//
// The folders c and share in $DRIVES are C:\ and \\server\share. While $DRIVES/open holds a file's name, another program
// has that file open. While $DRIVES/unnumbered exists, every file has the number 0.
const fs = require("node:fs");
const net = require("node:net");
const { constants } = require("node:os");
const { basename, win32 } = require("node:path");

const real = { ...fs };
const drives = process.env.DRIVES;
const roots = [["\\\\?\\C:\\", `${drives}/c/`], ["\\\\?\\UNC\\server\\share\\", `${drives}/share/`]];
const unshared = 0x10000000;

function fail(code) {
  throw Object.assign(new Error(code), { code, errno: -constants.errno[code] });
}

/** Node's own files keep their paths. Node puts any other in the long form, which takes no "/" and no "..". */
function onLinux(path) {
  if (String(path).startsWith("/") && !String(path).startsWith(drives)) return path;
  if (!/^(\w:|\\)\\/.test(path)) fail("ENOENT");
  const text = win32.toNamespacedPath(String(path));
  const [root, folder] = roots.find(([one]) => text.toUpperCase().startsWith(one.toUpperCase())) ?? fail("ENOENT");
  const rest = text.slice(root.length);
  if (/[/<>:"|?*]|(^|\\)\.\.?(\\|$)/.test(rest)) fail("ENOENT");
  return folder + rest.replaceAll("\\", "/");
}

function onWindows(path) {
  const [root, folder] = roots.find(([, one]) => `${path}/`.startsWith(one));
  return Buffer.from(root.replace(/^\\\\\?\\(UNC)?/, (_, unc) => (unc ? "\\" : "")) +
    path.slice(folder.length).replaceAll("/", "\\"));
}

const isOpen = (path) => real.existsSync(`${drives}/open`) && real.readFileSync(`${drives}/open`, "utf8") === basename(path);

for (const name of ["readdirSync", "mkdirSync", "rmdirSync", "chmodSync", "utimesSync"]) {
  fs[name] = (path, ...rest) => real[name](onLinux(path), ...rest);
}
// A link with "~" in its name stands for a short name, at which libuv fails an assertion.
fs.watch = (path, ...rest) => (/~\d/.test(path) ? process.exit(3) : real.watch(onLinux(path), ...rest));
for (const name of ["statSync", "lstatSync"]) {
  fs[name] = (path, options) => {
    try {
      const stat = real[name](onLinux(path), options);
      if (stat && real.existsSync(`${drives}/unnumbered`)) stat.ino = 0n;
      return stat;
    } catch (error) {
      if (error.code !== "ENOENT" || options?.throwIfNoEntry !== false) throw error;
    }
  };
}
fs.realpathSync.native = (path, encoding) => {
  const bytes = onWindows(real.realpathSync(onLinux(path)));
  return encoding === "buffer" ? bytes : bytes.toString();
};
fs.openSync = (path, flags, mode) => {
  if (flags === unshared) return isOpen(onLinux(path)) ? fail("EBUSY") : real.openSync(onLinux(path), "r");
  return real.openSync(onLinux(path), flags, mode);
};
fs.fsyncSync = (file) => (real.fstatSync(file).isDirectory() ? fail("EPERM") : real.fsyncSync(file));
fs.unlinkSync = (path) => (isOpen(onLinux(path)) ? fail("EBUSY") : real.unlinkSync(onLinux(path)));
fs.renameSync = (from, to) => {
  const old = real.lstatSync(onLinux(to), { throwIfNoEntry: false });
  if (old && (old.isDirectory() || (old.mode & 0o200) === 0 || isOpen(onLinux(to)))) fail("EPERM");
  real.renameSync(onLinux(from), onLinux(to));
};

const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (name) {
  return listen.call(this, `\0${drives}/${/^\\\\\.\\pipe\\([^\\]+)$/.exec(name)[1]}`.slice(-107).replace(/^\0?/, "\0"));
};

Object.defineProperty(process, "platform", { value: "win32" });
// Node's own loader still needs the real folder.
const cwd = process.cwd();
process.cwd = () => (new Error().stack.includes("/host/") ? "C:\\Games" : cwd);
