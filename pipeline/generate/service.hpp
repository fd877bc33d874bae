// Calls to PixelLab, with each failure sorted by what it means for the money. The only holder of the key.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>

#include "base/json.hpp"
#include "spending/payment_ledger.hpp"

namespace spritebake::generate {

// Blocking HTTP requests. The only file that includes libcurl is behind this one.

struct HttpRequest {
  std::string url;
  /// A bearer token, or empty. A request that has one follows no redirect.
  std::string token;
  /// JSON to POST, or empty for a GET. A POST leaves this machine at most once.
  std::string body;
};

struct HttpReply {
  /// 0 if no whole reply came; `body` then says why.
  long status = 0;
  std::string body;
  /// No connection was made, so the server cannot have seen the request.
  bool unsent = false;

  bool is_success() const { return status / 100 == 2; }
};

class Http {
 public:
  Http();
  HttpReply send(const HttpRequest& request);

 private:
  std::unique_ptr<void, void (*)(void*)> handle_;
};

/// Whether nobody on the way can read what is sent to `url`: it is HTTPS, or HTTP to this machine.
bool is_private_url(const std::string& url);
/// `text` as one part of a URL's path.
std::string url_escaped(const std::string& text);

/// The request was turned down or never left, so nothing was charged.
struct Refused : Error {
  using Error::Error;
};

/// A refusal that may pass: the same request can safely be made again.
struct TryLater : Refused {
  using Refused::Refused;
};

/// What was paid for failed, is gone, or is not what was asked for.
struct Unusable : Error {
  explicit Unusable(std::string message) : Error({}, std::move(message)) {}
};

/// A result's URL that gives 404. Asking for the result again may give a fresh one.
struct StaleUrl : TryLater {
  using TryLater::TryLater;
};

using Reply = std::unique_ptr<JsonFile>;

class Service {
 public:
  /// Takes the key from PIXELLAB_API_KEY, or throws an Error. `base_url` is one that `is_private_url`.
  explicit Service(std::string base_url);

  /// A paid request, sent once. Throws Refused if it is certain that nothing was charged; any other Error leaves that
  /// open.
  Reply post(const std::string& path, const std::string& body);
  /// A free request. Throws TryLater, Unusable if there is no such thing, or Refused.
  Reply get(const std::string& path);
  /// Like `get`, for a public URL on any host, and so without the key. It throws StaleUrl instead of Unusable.
  std::string download(const std::string& url);

  /// The service's own words about a failure, from an object that may hold some. They never show the key.
  std::string reason_in(const Json& object) const;

 private:
  std::string fetch(const HttpRequest& request);
  std::string describe(const HttpReply& reply) const;

  Http http_;
  std::string base_url_;
  std::string key_;
};

/// A member of an object, or null if either is absent or null, as the API's optional fields are.
const Json* optional_member(const Json& object, std::string_view key);
/// What a reply says was charged.
std::optional<Cost> usage_in(const Json& reply);

}  // namespace spritebake::generate
