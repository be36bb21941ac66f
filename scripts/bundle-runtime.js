// Copies ONNX Runtime's binding for this platform into runtime/. The package's own install script
// downloads CUDA libraries and fails the install where it cannot, so it stays a dev dependency.
import { cpSync, rmSync, writeFileSync } from 'node:fs';

const source = new URL('../node_modules/onnxruntime-node/', import.meta.url);
const target = new URL('../runtime/', import.meta.url);

rmSync(target, { recursive: true, force: true });
for (const part of ['dist', `bin/napi-v6/${process.platform}/${process.arch}`]) {
  cpSync(new URL(part, source), new URL(part, target), { recursive: true });
}
writeFileSync(new URL('package.json', target), '{"type":"commonjs"}\n');
cpSync(new URL('onnxruntime-notice.txt', import.meta.url), new URL('LICENSE', target));
