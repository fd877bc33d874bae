// Blocking HTTP requests. The only file that includes libcurl is behind this one.
#pragma once

#include <memory>
#include <string>

namespace spritebake::generate {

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

}  // namespace spritebake::generate
