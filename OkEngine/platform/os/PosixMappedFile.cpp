#include <OkEngine/platform/detail/MappedFile.h>

#include <cerrno>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace ok {

struct MappedFile::Handle {
  int descriptor = -1;
};

MappedFile::MappedFile(const std::filesystem::path &path) : handle_(std::make_unique<Handle>()) {
  handle_->descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (handle_->descriptor < 0) {
    throw std::system_error(errno, std::generic_category());
  }
}

MappedFile::~MappedFile() {
  ::close(handle_->descriptor);
}

void MappedFile::append(std::string_view bytes) {
  const std::size_t size = size_ + bytes.size();
  while (!bytes.empty()) {
    const ssize_t count =
        ::pwrite(handle_->descriptor, bytes.data(), bytes.size(), static_cast<off_t>(size - bytes.size()));
    if (count < 0 && errno != EINTR) {
      throw std::system_error(errno, std::generic_category());
    }
    bytes.remove_prefix(count < 0 ? 0 : static_cast<std::size_t>(count));
  }
  void *address = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, handle_->descriptor, 0);
  if (address == MAP_FAILED) {
    throw std::system_error(errno, std::generic_category());
  }
  mapping_.reset(static_cast<char *>(address), [size](char *mapped) { ::munmap(mapped, size); });
  size_ = size;
}

} // namespace ok
