#include "src/tasks/batch/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include "src/tasks/run/json.hpp"
#include "src/tasks/run/solver_task.hpp"
#include "tgc/error.hpp"

namespace tgc::tasks {
namespace {

namespace fs = std::filesystem;

/// Leaves room for an ending within the 255 bytes of a file name.
constexpr std::size_t kLongestName = 200;

struct JobLine {
  std::int64_t number = 0;  ///< From 1.
  Record fields = {};       ///< Without those that are null.
  std::string fault = {};   ///< Why the line is no object, or an ambiguous one.

  [[nodiscard]] std::string spelling(std::string_view key) const {
    const auto field = std::ranges::find(fields, key, &Field::key);
    return field == fields.end() ? "" : field->value.spelling();
  }
};

JobLine parse_job_line(std::int64_t number, const std::string& text) {
  try {
    std::string repeated;
    const Value object = parse_json(text, &repeated);
    if (object.get_if<Record>() == nullptr) return {number, {}, "a line must hold one JSON object"};
    JobLine line{number, *object.get_if<Record>()};
    std::erase_if(line.fields, [](const Field& field) { return field.value.is_null(); });
    if (!repeated.empty()) line.fault = fmt::format("the key {} is given twice", repeated);
    return line;
  } catch (const InputError& error) {
    // The parser's own prefix would name line 1.
    const std::string cause = error.what();
    const std::size_t column = cause.find("column");
    return {number,
            {},
            "not a line of JSON: " + cause.substr(column == std::string::npos ? 0 : column)};
  }
}

/// The spellings of a list that holds only numbers, or else nothing.
std::vector<std::string> listed_numbers(const Value& value) {
  std::vector<std::string> numbers;
  if (value.get_if<List>() == nullptr) return numbers;
  for (const Value& item : value.list()) {
    if (!item.is_number()) return {};
    numbers.push_back(item.spelling());
  }
  return numbers;
}

/// Adds the line, or if its mu is a list, a line for each value, named NAME-VALUE.
void add_job_lines(const JobLine& line, std::vector<JobLine>& lines) {
  const auto mu = std::ranges::find(line.fields, "mu", &Field::key);
  if (mu == line.fields.end() || listed_numbers(mu->value).empty() ||
      line.spelling("name").empty()) {
    lines.push_back(line);
    return;
  }
  for (const Value& value : mu->value.list()) {
    for (Field& field : lines.emplace_back(line).fields) {
      if (field.key == "mu") field.value = value;
      if (field.key == "name") field.value = line.spelling("name") + "-" + value.spelling();
    }
  }
}

std::vector<JobLine> read_job_lines(const std::string& path) {
  std::ifstream file(path);
  std::vector<JobLine> lines;
  std::string text;
  for (std::int64_t number = 1; std::getline(file, text); ++number) {
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    if (text.find('\0') != std::string::npos) {
      throw InputError(fmt::format("{}:{}: not UTF-8 text", path, number));
    }
    if (text.find_first_not_of(" \t\r") != std::string::npos) {
      add_job_lines(parse_job_line(number, text), lines);
    }
  }
  if (!file.eof()) {
    throw InputError(fmt::format("{}: {}", path, std::generic_category().message(errno)));
  }
  if (lines.empty()) throw InputError(fmt::format("{}: there is no job", path));
  return lines;
}

bool has_control_character(std::string_view text) {
  return std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; });
}

bool is_plain_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName && name[0] != '.' &&
         name.find_first_of("/\\") == std::string_view::npos && !has_control_character(name);
}

/// A job may be any task that runs a solver, or `score`.
std::vector<std::string> job_commands() {
  std::vector<std::string> names = Task::names();
  std::erase_if(names, [](const std::string& name) {
    return name != "score" &&
           dynamic_cast<SolverTask*>(&Task(name, Medium::kMemory).definition()) == nullptr;
  });
  return names;
}

void set_from_field(Option& option, const Field& field, const fs::path& base) {
  const bool is_path = option.file != nullptr;
  const std::vector<std::string> numbers = listed_numbers(field.value);
  const bool is_scalar =
      field.value.get_if<List>() == nullptr && field.value.get_if<Record>() == nullptr;
  if (!is_scalar && (numbers.empty() || (is_path && numbers.size() > 1))) {
    throw UsageError(fmt::format("\"{}\" cannot take such a list or object", field.key));
  }
  // A whole number is spelled with no ".0", so 1e3 serves as one.
  const std::string text =
      is_scalar ? field.value.spelling() : fmt::format("{}", fmt::join(numbers, ","));
  if (option.kind == Option::Kind::kSwitch && text != "true" && text != "false") {
    throw UsageError(fmt::format("\"{}\" takes true or false, not '{}'", field.key, text));
  }
  if (is_path && has_control_character(text)) {
    throw UsageError(fmt::format("the path of \"{}\" holds a control character", field.key));
  }
  // A job has no standard streams, so "-" is a file.
  const fs::path path = base / text;
  option.parse(!is_path || text.empty() ? text : path == "-" ? "./-" : path.string());
}

void set_job_options(const Task& task, const JobLine& line, const fs::path& base,
                     const Options& batch) {
  const auto is_free = [&](const Option& option) {
    return batch.find(option.key) == nullptr || option.key == "seed" ||
           option.key == "time_limit" || option.key == "spreadsheet_safe" ||
           is_label_flag(option.key);
  };
  std::vector<std::string> free_keys;
  for (Option& option : task.options()) {
    if (is_free(option)) free_keys.push_back(option.key);
    const Option* from = batch.find(option.key);
    // The batch's time limit is a deadline for all, and does not start again with each job.
    if (from != nullptr && from->is_given() && option.kind != Option::Kind::kOutput &&
        option.key != "time_limit") {
      option.set(from->given());
    }
  }
  std::set<std::string> given;
  for (const Field& field : line.fields) {
    if (field.key == "name" || field.key == "command") continue;
    std::string key = field.key;
    key.erase(0, key.find_first_not_of('-'));
    std::ranges::replace(key, '-', '_');
    Option* option = task.options().find(key);
    if (option == nullptr) {
      throw UsageError(fmt::format("unknown key \"{}\"; {} takes {}", field.key, task.about().name,
                                   fmt::join(free_keys, ", ")));
    }
    if (!is_free(*option)) {
      throw UsageError(fmt::format("\"{}\" belongs to the whole batch, not to a job", field.key));
    }
    if (!given.insert(key).second) {
      throw UsageError(fmt::format("the key \"{}\" is given twice", field.key));
    }
    set_from_field(*option, field, base);
  }
  for (const Option& option : task.options()) {
    if (option.required && !option.is_given()) {
      throw UsageError(fmt::format("the key \"{}\" is required", option.key));
    }
  }
}

/// Who reads or writes each file, whatever path leads to it.
class FileClaims {
 public:
  /// Returns the earlier owner, if there is one.
  std::optional<std::string> claim(const fs::path& path, const std::string& owner) {
    std::error_code unreadable;  // Opening the file reports it.
    if (fs::is_character_file(path, unreadable)) return std::nullopt;
    const auto [entry, is_new] = owners_.try_emplace(resolved_path(path), owner);
    return is_new ? std::nullopt : std::optional(entry->second);
  }

  void claim_inputs(const Options& options, const std::string& owner) {
    for (const Option& option : options) {
      if (option.kind != Option::Kind::kInput || !option.file->given()) continue;
      claim(option.file->path, fmt::format("{} of {}", option.name, owner));
    }
  }

  /// Whether the job may write `path`. If not, that becomes its fault.
  bool claim_output(BatchJob& job, const std::string& path) {
    const auto owner = claim(path, "an output of " + job.place);
    if (owner && job.fault.empty()) {
      job.fault = fmt::format("its output {} would overwrite {}", path, *owner);
    }
    return !owner;
  }

 private:
  std::map<fs::path, std::string> owners_;
};

/// The results come first, so that a further output never takes the file of one.
void claim_outputs(std::deque<BatchJob>& jobs, const fs::path& folder, FileClaims& files) {
  for (BatchJob& job : jobs) {
    if (!job.owns_files) continue;
    job.output = folder / (job.name + ".csv");
    job.report = folder / (job.name + ".json");
    job.owns_files = files.claim_output(job, job.output) && files.claim_output(job, job.report);
  }
  for (BatchJob& job : jobs) {
    if (!job.fault.empty()) continue;
    for (const Option& option : job.options()) {
      if (option.kind == Option::Kind::kOutput && option.is_given() && job.fault.empty()) {
        files.claim_output(job, option.file->path);
      }
    }
    job.options()["output"].set(job.output);
    job.options()["report"].set(job.report);
  }
}

}  // namespace

std::deque<BatchJob> read_jobs(const std::string& path, const fs::path& folder,
                               const Options& batch) {
  // A pipe, such as /dev/stdin, has no folder of its own.
  const bool in_folder = !path.starts_with("/dev/fd/") && path != "/dev/stdin";
  const fs::path base = in_folder ? fs::path(path).parent_path() : fs::path();
  const std::vector<std::string> commands = job_commands();
  FileClaims files;
  files.claim_inputs(batch, "the batch");
  if (const File& report = *batch.find("report")->file; report.given()) {
    files.claim(report.path, "--report of the batch");
  }

  std::deque<BatchJob> jobs;
  std::map<std::string, std::string> place_of_name;
  for (const JobLine& line : read_job_lines(path)) {
    BatchJob& job = jobs.emplace_back();
    job.name = line.spelling("name");
    job.place = fmt::format("{}:{}", path, line.number);
    const auto [first, is_new] = place_of_name.try_emplace(job.name, job.place);
    job.owns_files = is_new && is_plain_name(job.name);
    try {
      if (!line.fault.empty()) throw UsageError(line.fault);
      if (!is_plain_name(job.name)) {
        throw UsageError(fmt::format(
            "\"name\" must be a file name of 1 to {} bytes, with no slash and no leading dot",
            kLongestName));
      }
      if (!is_new) throw UsageError(fmt::format("the name is taken by {}", first->second));
      const std::string command = line.spelling("command");
      if (std::ranges::count(commands, command) == 0) {
        throw UsageError(fmt::format("\"command\" must be one of {}{}", fmt::join(commands, ", "),
                                     command.empty() ? "" : fmt::format(", not '{}'", command)));
      }
      set_job_options(job.task.emplace(command, Medium::kFiles), line, base, batch);
      files.claim_inputs(job.options(), job.place);
    } catch (const UsageError& error) {
      job.fault = error.what();
      // Any value of a line that was not understood may name an input.
      for (const auto& [key, value] : line.fields) {
        if (key != "name") files.claim(base / value.spelling(), "a file named at " + job.place);
      }
    }
  }
  claim_outputs(jobs, folder, files);
  return jobs;
}

std::vector<std::size_t> running_order(const std::deque<BatchJob>& jobs) {
  std::map<fs::path, std::size_t> first_user;
  std::vector<std::size_t> order(jobs.size());
  std::vector<std::size_t> leader(jobs.size());
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    order[job] = leader[job] = job;
    const Option* features = jobs[job].task ? jobs[job].options().find("features") : nullptr;
    if (features == nullptr || !features->is_given()) continue;
    leader[job] = first_user.try_emplace(resolved_path(features->file->path), job).first->second;
  }
  std::ranges::stable_sort(order, {}, [&](std::size_t job) { return leader[job]; });
  return order;
}

}  // namespace tgc::tasks
