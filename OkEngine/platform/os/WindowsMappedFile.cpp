#include <OkEngine/platform/detail/MappedFile.h>

#include <system_error>

#include <windows.h>

namespace ok {
namespace {

void checkSuccess(bool hasSucceeded) {
  if (!hasSucceeded) {
    throw std::system_error(static_cast<int>(GetLastError()), std::system_category());
  }
}

} // namespace

struct MappedFile::Handle {
  HANDLE file = INVALID_HANDLE_VALUE;
};

MappedFile::MappedFile(const std::filesystem::path &path) : handle_(std::make_unique<Handle>()) {
  handle_->file =
      CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                  nullptr, CREATE_NEW, FILE_ATTRIBUTE_NORMAL, nullptr);
  checkSuccess(handle_->file != INVALID_HANDLE_VALUE);
}

MappedFile::~MappedFile() {
  mapping_.reset();
  CloseHandle(handle_->file);
}

void MappedFile::append(std::string_view bytes) {
  const std::size_t size = size_ + bytes.size();
  for (DWORD count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    const auto chunkSize = static_cast<DWORD>(bytes.substr(0, 1U << 30).size());
    checkSuccess(WriteFile(handle_->file, bytes.data(), chunkSize, &count, nullptr) != 0);
  }
  const std::unique_ptr<void, decltype(&CloseHandle)> section(
      CreateFileMappingW(handle_->file, nullptr, PAGE_READWRITE, 0, 0, nullptr), &CloseHandle);
  checkSuccess(section != nullptr);
  void *address = MapViewOfFile(section.get(), FILE_MAP_WRITE, 0, 0, size);
  checkSuccess(address != nullptr);
  mapping_.reset(static_cast<char *>(address), &UnmapViewOfFile);
  size_ = size;
}

} // namespace ok
