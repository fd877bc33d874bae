#include "generate/plan.hpp"

#include <algorithm>

#include "bake/baker.hpp"
#include "bake/workspace.hpp"
#include "base/limits.hpp"
#include "base/path.hpp"
#include "codecs/png_reader.hpp"
#include "kinds/characters/body_files.hpp"
#include "kinds/characters/figure_folder.hpp"
#include "platform/files.hpp"
#include "project/rule_file.hpp"

namespace spritebake::generate {
namespace {

using characters::FigureFiles;
using characters::FigureRule;
using characters::ItemRule;

bool has_prompt(const ItemRule& item) { return !item.prompt.empty(); }
bool has_prompt(const FigureRule& figure) { return !figure.prompt.empty() || !figure.portrait.empty(); }

/// The rule's source folder, which need not exist yet. The path is tidied, because the ledger identifies a payment by
/// its target's path.
SourcePath source_of(const Json& value, Sources& sources) {
  const SourcePath path{tidy_path(value.string()), value.key()};
  return !value.string().empty() && sources.kind_of(path) == FileKind::absent ? path : sources.folder(value);
}

class ArtFinder {
 public:
  ArtFinder(const Rule& rule, std::span<const std::string> ids, PendingPayments& pending, const Project& project,
            Reading& work)
      : rule_(rule),
        ids_(ids),
        pending_(pending),
        project_(project),
        work_(work),
        wardrobe_(characters::read_wardrobe(rule.json, work.diagnostics)),
        source_(source_of(rule.json.at("source"), work.sources)) {}

  std::vector<Task> find(Wanted wanted) {
    pending_.expect(possible_targets());
    if (wanted == Wanted::bases) add_figures(wardrobe_.bodies, Figure::body);
    if (wanted == Wanted::npcs) add_figures(wardrobe_.npcs, Figure::npc);
    if (wanted == Wanted::items) add_items();
    return std::move(tasks_);
  }

 private:
  std::set<std::string> possible_targets() const {
    std::vector<std::string> figures = characters::folders_in(source_, work_.sources);
    for (const characters::FigureRules* rules : {&wardrobe_.bodies, &wardrobe_.npcs}) {
      for (const auto& [name, rule] : *rules) figures.push_back(name);
    }
    std::set<std::string> targets;
    for (const std::string& name : figures) {
      targets.insert({(source_ / name).path, (source_ / name / characters::portrait_file).path});
      for (const auto& [id, item] : wardrobe_.items) targets.insert((source_ / name / "items" / id).path);
    }
    return targets;
  }

  Image read_image(const SourcePath& file) const {
    return decode_png(read_file(project_.disk, join_path(project_.root, file.path), limits::image_file_bytes).bytes);
  }

  /// The entries that the command line names, or all entries if it names none.
  template <class Rules>
  Rules chosen(Rules rules, std::string_view noun) const {
    Words known;
    for (const auto& [id, rule] : rules) known.push_back(id);
    for (const std::string& id : ids_) {
      if (rules.contains(id)) continue;
      work_.diagnostics.error(rule_.json.position(), fmt::format("no {} {} has a prompt", noun, in_quotes(id)),
                              known.empty() ? R"(give it a "prompt" in this rule)" : suggest(id, known));
    }
    std::erase_if(rules,
                  [&](const auto& entry) { return !ids_.empty() && std::ranges::count(ids_, entry.first) == 0; });
    return rules;
  }

  /// Throws unless the folder is absent or empty. Frames are saved by renaming a whole folder into place, and a rename
  /// cannot replace a file or a non-empty folder.
  void check_vacant(const SourcePath& folder) const {
    Disk& disk = project_.disk;
    const std::string path = join_path(project_.root, folder.path);
    const FileKind kind = disk.stat_link(path).kind;
    if (kind == FileKind::absent || (kind == FileKind::folder && disk.list(path).empty())) return;
    throw Error({folder.path}, "frames are to go here, but this is not an empty folder",
                "move away what it holds, hidden files too");
  }

  /// Adds the task that `make` returns. An error that has no position is reported at the rule's `entry`.
  template <class Make>
  void add_task(const Position& entry, Make make) {
    try {
      Task task = make();
      for (const Step& step : task) pending_.claim(step.payment.target, step.payment.subject);
      if (!task.empty()) tasks_.push_back(std::move(task));
    } catch (const Error& error) {
      work_.diagnostics.add((error.diagnostic().position.file.empty() ? error.at(entry) : error).diagnostic());
    }
  }

  void add_figures(const characters::FigureRules& rules, Figure figure) {
    characters::FigureRules known = rules;
    // An existing body needs no prompt to get more moves.
    if (figure == Figure::body && wardrobe_.motion.is_made_in_parts) {
      for (const std::string& name : characters::folders_in(source_, work_.sources)) {
        if (!wardrobe_.npcs.contains(name)) known.try_emplace(name, FigureRule{rule_.json.position()});
      }
    } else {
      std::erase_if(known, [](const auto& entry) { return !has_prompt(entry.second); });
    }
    for (const auto& entry : chosen(known, figure == Figure::body ? "body" : "NPC")) {
      add_task(entry.second.position, [&] { return figure_task(source_ / entry.first, entry.second, figure); });
    }
  }

  /// The service's id for a figure. It comes from an export's metadata.json, or else from the spend record.
  std::string character_of(const SourcePath& folder) const {
    if (const SourcePath file = folder / "metadata.json"; work_.sources.kind_of(file) == FileKind::file)
      return work_.sources.json(file, DuplicateKeys::last_wins).at("character").at("id").string();
    std::string character;
    for (const Payment& payment : PaymentLedger(project_).spent()) {
      if (payment.target == folder.path && !payment.character.empty()) character = payment.character;
    }
    if (!character.empty()) return character;
    throw Error({folder.path}, "this figure lacks a move, and nothing says which of the service's characters it is",
                R"(put its export's metadata.json here, or one that holds {"character": {"id": "..."}})");
  }

  Task missing_moves(const SourcePath& folder) const {
    const characters::FigureFolder found = characters::find_figure(folder, wardrobe_.motion, work_.sources);
    if (found.gaps.empty()) return {};
    for (const characters::Strip& gap : found.gaps) check_vacant(gap.folder);
    const characters::Strip& standing = found.strips.front();
    const KnownFigure figure{folder.path, character_of(folder), standing.direction, read_image(standing.file(0))};
    return move_steps(figure, found.gaps, wardrobe_.motion);
  }

  Task figure_task(const SourcePath& folder, const FigureRule& rule, Figure figure) const {
    Task task;
    if (!characters::holds_figure(folder, work_.sources)) {
      if (rule.prompt.empty()) {
        throw Error({}, fmt::format("this {} has no frames", figure == Figure::body ? "body" : "NPC"),
                    R"(add them, or give it a "prompt")");
      }
      check_vacant(folder);
      task = figure_steps(folder.path, rule.prompt, figure, wardrobe_.motion);
    } else if (wardrobe_.motion.is_made_in_parts) {
      task = missing_moves(folder);
    }
    const SourcePath portrait = folder / characters::portrait_file;
    if (!rule.portrait.empty() && work_.sources.kind_of(portrait) == FileKind::absent) {
      task.push_back(portrait_step(portrait.path, rule.portrait));
    }
    return task;
  }

  std::vector<FigureFiles> read_bodies() const {
    std::vector<FigureFiles> bodies;
    for (const auto& [name, rule] : wardrobe_.bodies) {
      if (characters::holds_figure(source_ / name, work_.sources)) continue;
      work_.diagnostics.warn(rule.position,
                             fmt::format("the body {} has no frames, so it gets no items", in_quotes(name)),
                             fmt::format("run `spritebake generate {} bases` first", rule_.name));
    }
    for (const std::string& name : characters::folders_in(source_, work_.sources)) {
      const bool is_to_come =
          wardrobe_.bodies.contains(name) && !characters::holds_figure(source_ / name, work_.sources);
      if (is_to_come || wardrobe_.npcs.contains(name)) continue;
      bodies.push_back(characters::read_bare_body(source_, name, wardrobe_.motion, work_.sources));
    }
    if (bodies.empty()) rule_.json.at("source").fail("this folder holds no body to dress", "add or generate one first");
    return bodies;
  }

  void add_items() {
    auto items = wardrobe_.items;
    std::erase_if(items, [](const auto& entry) { return !has_prompt(entry.second); });
    items = chosen(items, "item");
    if (items.empty()) return;
    for (const FigureFiles& body : read_bodies()) {
      if (body.frames.empty()) continue;
      std::vector<Image> frames;
      frames.reserve(body.frame_files.size());
      for (const SourcePath& file : body.frame_files) frames.push_back(read_image(file));
      for (const auto& entry : items)
        add_task(entry.second.position, [&] { return item_task(entry.first, entry.second, body, frames); });
    }
  }

  Task item_task(const std::string& id, const ItemRule& item, const FigureFiles& body,
                 const std::vector<Image>& frames) const {
    const SourcePath folder = body.folder / "items" / id;
    ItemOrder order{
        .target = folder.path, .prompt = item.prompt, .settings = item.settings, .poses = body.layout.poses()};
    for (const SourcePath& file : characters::item_frame_files(folder, body, wardrobe_.motion, work_.sources)) {
      order.frames.push_back({file.path.substr(folder.path.size() + 1), frames[order.frames.size()]});
      order.is_there.push_back(work_.sources.kind_of(file) != FileKind::absent);
    }
    if (std::ranges::count(order.is_there, false) == 0) return {};
    if (const std::string slot = wardrobe_.slot_of(id); std::ranges::count(wardrobe_.slots, slot) == 0) {
      throw Error({},
                  fmt::format("there is no slot {}; the slots are {}", in_quotes(slot), join(wardrobe_.slots, ", ")),
                  R"(start the item's id with a slot and "_", or give it a "slot")");
    }
    const Project& project = project_;
    const std::string path = join_path(project.root, folder.path);
    if (!holds_art(project.disk, path)) check_vacant(folder);
    order.read = [&disk = project.disk, path](const std::string& name) {
      return decode_png(read_file(disk, join_path(path, name), limits::image_file_bytes).bytes);
    };
    const std::vector<Payment> pending = pending_.claim(folder.path, item_subject(order));
    return item_steps(std::move(order), pending, wardrobe_.motion);
  }

  const Rule& rule_;
  std::span<const std::string> ids_;
  PendingPayments& pending_;
  const Project& project_;
  Reading& work_;
  characters::Wardrobe wardrobe_;
  SourcePath source_;
  std::vector<Task> tasks_;
};

}  // namespace

std::vector<Task> missing_art(Wanted wanted, const GenerateArguments& arguments, const Project& project,
                              PendingPayments& pending, Console& console) {
  console.progress().begin_atlas(arguments.rule);
  Cache no_cache(project.disk, "", Cache::Access::none, console.progress());
  const AtlasSite site = site_of(project, "");
  Workspace space(site, no_cache, console.progress());
  Reading work(space);
  std::vector<Task> tasks;
  work.diagnostics.attempt([&] {
    const Rule rule = read_rule(arguments.rule, project.kinds, work.sources);
    if (rule.kind.name != "characters") {
      rule.json.at("kind").fail(R"(only a rule of the kind "characters" has art to generate)");
    }
    tasks = ArtFinder(rule, arguments.ids, pending, project, work).find(wanted);
  });
  for (const Diagnostic& diagnostic : work.diagnostics.sorted()) console.report(diagnostic);
  return tasks;
}

namespace {

/// Gives each step its pending entry, if it has one. With `resend`, stuck entries are given up and returned instead.
std::vector<Payment> adopt_entries(Task& task, std::span<const Payment> pending, bool resend) {
  std::vector<Payment> given_up;
  for (Step& step : task) {
    const auto entry = std::ranges::find_if(pending, [&](const Payment& payment) {
      return payment.target == step.payment.target && payment.step == step.payment.step;
    });
    if (entry == pending.end()) continue;
    if (resend && entry->is_stuck()) {
      given_up.push_back(*entry);
    } else {
      step.payment = *entry;
      step.is_sent = true;
    }
  }
  return given_up;
}

int estimate_of(const Task& task) {
  int estimate = 0;
  for (const Step& step : task) estimate += step.is_sent ? 0 : step.payment.estimate;
  return estimate;
}

/// Whether a step was sent but has no tickets, so that it may or may not have been charged. A step that has tickets is
/// polled again even if it failed before, because polling is free.
bool is_in_doubt(const Step& step) { return step.is_sent && step.payment.tickets.empty(); }

}  // namespace

Plan make_plan(std::vector<Task> wanted, const PendingPayments& pending, const GenerateArguments& arguments,
               const Project& project, Console& console) {
  Plan plan;
  std::vector<Payment> open;
  for (const Payment& payment : pending.all()) {
    (is_delivered(project.disk, project.root, payment) ? plan.to_settle : open).push_back(payment);
    if (!pending.is_stray(payment)) continue;
    console.report({{},
                    Severity::warning,
                    fmt::format("{} is pending, and the rule no longer asks for it", title_of(payment)),
                    "give it its old name and prompt again to collect it"});
  }
  size_t past_budget = 0;
  for (Task& task : wanted) {
    for (Step& step : task) step.payment.rule = arguments.rule;
    const std::vector<Payment> given_up = adopt_entries(task, open, arguments.resend);
    // A stray entry with no subject cannot be matched to a renamed target, so it might be this task's payment.
    const auto might_be_it = [&](const Payment& entry) {
      return entry.subject.empty() && entry.step == task.front().payment.step && pending.is_stray(entry);
    };
    if (const auto doubt = std::ranges::find_if(task, is_in_doubt); doubt != task.end()) {
      console.report({{}, Severity::error, describe_pending(doubt->payment), "look for it in your account first"});
    } else if (const auto stray = std::ranges::find_if(open, might_be_it);
               stray != open.end() && !task.front().is_sent && !arguments.resend) {
      console.report({{task.front().payment.target},
                      Severity::error,
                      fmt::format("this may be {} under a new name, which is paid for", stray->target),
                      "rename it back until that is collected, or pass --resend to pay anyway"});
    } else if (estimate_of(task) > arguments.max_generations - plan.estimate) {
      ++past_budget;
    } else {
      plan.estimate += estimate_of(task);
      plan.to_settle.insert(plan.to_settle.end(), given_up.begin(), given_up.end());
      plan.tasks.push_back(std::move(task));
    }
  }
  if (past_budget > 0) {
    console.report(
        {{},
         Severity::error,
         fmt::format("--max-generations {} leaves out {}", arguments.max_generations, count_of(past_budget, "job")),
         "raise it, or run the command again"});
  }
  std::ranges::stable_partition(plan.tasks, [](const Task& task) { return task.front().is_sent; });
  return plan;
}

}  // namespace spritebake::generate
