# Defines semisup_cudnn_dep, and semisup_cuda_args for the .cu files that use it.
semisup_cudnn_dep = disabler()
cuda_program = {}

cuda = get_option('cuda')
if cuda.disabled() or (cuda.auto() and meson.is_subproject())
  subdir_done()
endif

nvcc = find_program('nvcc', required: cuda)
if not nvcc.found()
  subdir_done()
endif

fs = import('fs')
toolkit = fs.parent(fs.parent(run_command('realpath', nvcc, check: true).stdout().strip()))
cudnn_root = get_option('cudnn_root')

# cudnn-frontend's JSON code would double its compile time.
cuda_header_args = ['-DCUDNN_FRONTEND_SKIP_JSON_LIB']
foreach folder : [get_option('cudnn_frontend'), cudnn_root / 'include', toolkit / 'include']
  # Naming /usr/include would break the standard library's #include_next.
  if folder not in ['', 'include', '/usr/include']
    cuda_header_args += ['-isystem', folder]
  endif
endforeach
foreach header : ['cublas_v2.h', 'cudnn_graph.h', 'cudnn_frontend.h']
  if not cpp.has_header(header, args: cuda_header_args, required: cuda)
    message('Building without the cuDNN backend; docs/gpu.md says what it needs.')
    subdir_done()
  endif
endforeach

# cudnn-frontend refers to NVRTC, though we compile nothing with it.
cuda_libraries = []
foreach name : ['cudart', 'cublas', 'nvrtc'] + (cudnn_root == '' ? ['cudnn'] : [])
  cuda_libraries += cpp.find_library(name,
    dirs: [toolkit / 'lib64', toolkit / 'lib'], required: cuda)
  if not cuda_libraries[-1].found()
    subdir_done()
  endif
endforeach
if cudnn_root != ''
  # By its full name, since NVIDIA's Python wheel has no libcudnn.so.
  cuda_libraries += declare_dependency(
    link_args: [cudnn_root / 'lib/libcudnn.so.9', '-Wl,-rpath,' + cudnn_root / 'lib'])
endif
nccl = cpp.find_library('nccl', dirs: [toolkit / 'lib64', toolkit / 'lib'], required: false)
wheel_nccl = fs.parent(cudnn_root) / 'nccl'
if nccl.found() and cpp.has_header('nccl.h', args: cuda_header_args)
  cuda_libraries += declare_dependency(compile_args: '-DSEMISUP_NCCL', dependencies: nccl)
elif cudnn_root != '' and fs.is_dir(wheel_nccl)
  cuda_header_args += ['-isystem', wheel_nccl / 'include']
  cuda_libraries += declare_dependency(compile_args: '-DSEMISUP_NCCL',
    link_args: [wheel_nccl / 'lib/libnccl.so.2', '-Wl,-rpath,' + wheel_nccl / 'lib'])
endif
if not add_languages('cuda', native: false, required: cuda)
  subdir_done()
endif

# One intermediate form serves every architecture, and lets the driver compile for newer ones.
architectures = get_option('gpu_architectures')
semisup_cuda_args = [
  '--generate-code=arch=compute_@0@,code=[compute_@0@,sm_@1@]'.format(
    architectures[0], ',sm_'.join(architectures)),
  # A host-only call in a rule is a mere warning otherwise, and gives an empty kernel.
  '--Werror=all-warnings',
  # nvcc takes an assignment to a Result for a discarded Result.
  '--diag-suppress=2810',
]

cudnn_runtime = static_library('semisup_cudnn', 'plans.cpp', 'runtime.cpp',
  cpp_args: cuda_header_args, dependencies: [semisup_dep, cuda_libraries],
  # It runs only while a step is recorded, and optimizing cudnn-frontend is slow.
  override_options: ['optimization=1'])

semisup_cudnn_dep = declare_dependency(
  link_with: cudnn_runtime, dependencies: [semisup_dep, cuda_libraries])
meson.override_dependency('semisup-cudnn', semisup_cudnn_dep)

if meson.is_subproject()
  subdir_done()
endif

# For our own programs: executable(..., kwargs: cuda_program).
own_cuda_args = semisup_cuda_args
# Eigen's types must have the same alignment in all of a program's files.
foreach flag : native_flags
  own_cuda_args += '-Xcompiler=' + flag
endforeach
cuda_program = {
  'cuda_args': own_cuda_args,
  'link_language': 'cpp',
  # nvcc's own output does not pass -Wpedantic.
  'override_options': ['warning_level=2'],
}

subdir('check')
