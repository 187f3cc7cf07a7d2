// Runs pytest in Pyodide: node pytest.mjs PYODIDE PACKAGES [PYTEST ARGUMENTS]
import { pathToFileURL } from "node:url";

const [runtime, packages, ...pytestArguments] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));

const corpus = process.env.ROUNDEL_CORPUS;
const pyodide = await loadPyodide({ env: corpus ? { ROUNDEL_CORPUS: "/corpus" } : {} });
pyodide.mountNodeFS("/project", process.cwd());
pyodide.mountNodeFS("/packages", packages);
if (corpus) pyodide.mountNodeFS("/corpus", corpus);
pyodide.FS.chdir("/project");
// Without this, the dots of a line would show only at its end.
pyodide.setStdout({ write: (bytes) => (process.stdout.write(bytes.slice()), bytes.length) });

pyodide.runPython("import site; site.addsitedir('/packages')");
process.exitCode = pyodide.pyimport("pytest").main(pyodide.toPy(pytestArguments));
