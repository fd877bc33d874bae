// What `bake --stamp --depfile` leaves for a build system, so that it runs the bake exactly when something changed.
//
// The stamp is dated at the bake's start, which keeps a source that is saved meanwhile newer than it. The outputs are
// dependencies too, so that a deleted or altered one is restored; those that the bake writes get the stamp's date.
#pragma once

#include <set>

#include "bake/report.hpp"
#include "cli/command.hpp"

namespace spritebake {

struct StampOptions {
  /// Each is empty if it is not wanted.
  std::string stamp;
  std::string depfile;
};

class Stamp {
 public:
  /// To be made before the bake reads anything. Without a stamp in the options, it does nothing.
  Stamp(const Project& project, StampOptions options);

  void add(const AtlasReport& report);
  /// Only after a bake that succeeded: a failure leaves both files as they were, and so out of date.
  void write(Console& console) const;

 private:
  void add_input(const Observation& seen);
  void write_depfile(Console& console) const;

  const Project& project_;
  StampOptions options_;
  int64_t start_ns_ = 0;
  /// All of these are absolute.
  std::string root_;
  std::set<std::string> dependencies_;
  std::vector<std::string> written_;
};

}  // namespace spritebake
