#include <semisup/io/export_header.hpp>

#include "outputs.hpp"

namespace cli {

Status run(const ExportCommand& command) {
  SEMISUP_TRY(check_outputs({command.header}, command.overwrite, {command.model}));
  const Result<std::string> text = export_header(command.model, command.name);
  SEMISUP_TRY(text);
  return write_file(command.header, *text);
}

}  // namespace cli
