// A listening socket with a multishot accept. Loop thread only.
#pragma once

#include <functional>

#include "daemon/base/address.hpp"
#include "daemon/base/fd.hpp"
#include "daemon/ring/loop.hpp"

namespace poollab {

class Listener final : Operation {
 public:
  Listener(Loop& loop, const Address& address, std::function<void(Fd)> on_connection);
  ~Listener() { stop(); }

  const Address& address() const { return address_; }
  void stop();

 private:
  void accept();
  void complete(const Completion& completion) override;

  Loop& loop_;
  Fd socket_;
  Address address_;
  std::function<void(Fd)> on_connection_;
  Timer back_off_;
  bool stopped_ = false;
};

}  // namespace poollab
