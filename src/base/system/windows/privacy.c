/* Who may change a file on Windows.
 *
 * A file has an owner, and a list of entries (its DACL) that each grant some rights to a user or a
 * group. Those are named by security identifiers (SIDs). With no list, everyone has every right. */
#include "base/system/files.h"

#ifdef _WIN32

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "base/system/clock.h"
#include "base/system/windows/wide.h"

#include <aclapi.h>

#define RIGHTS_TO_CHANGE                                                                           \
  (FILE_ADD_FILE | FILE_ADD_SUBDIRECTORY | FILE_DELETE_CHILD | DELETE | WRITE_DAC | WRITE_OWNER |  \
   GENERIC_WRITE | GENERIC_ALL)

typedef union {
  TOKEN_USER token;
  char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} user;

/* The SID of this process's user, which lies in `u`. NULL on failure. */
static PSID find_user(user *u) {
  HANDLE token;
  DWORD size;
  if (!swi_succeeded(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))) return NULL;
  bool found = swi_succeeded(GetTokenInformation(token, TokenUser, u, sizeof *u, &size));
  CloseHandle(token);
  return found ? u->token.User.Sid : NULL;
}

/* The owner and the list lie in the result, which is for LocalFree(). NULL on failure. */
static PSECURITY_DESCRIPTOR read_security(const char *path, PSID *owner, ACL **list) {
  wchar_t wide[SWI_PATH_SIZE];
  PSECURITY_DESCRIPTOR security = NULL;
  bool read = swi_widen_path(path, wide) &&
              GetNamedSecurityInfoW(wide, SE_FILE_OBJECT,
                                    OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, owner,
                                    NULL, list, NULL, &security) == ERROR_SUCCESS;
  return read ? security : NULL;
}

void swi_take_after(swi_file file, const char *path) {
  PSID owner;
  ACL *list;
  PSECURITY_DESCRIPTOR security = read_security(path, &owner, &list);
  if (security) SetKernelObjectSecurity((HANDLE)file.handle, DACL_SECURITY_INFORMATION, security);
  LocalFree(security);
}

/* Its list has one entry, which its files inherit, and takes none from the folder above. */
bool swi_make_private_folder(const char *path) {
  wchar_t wide[SWI_PATH_SIZE];
  user u;
  PSID me = find_user(&u);
  if (!me || !swi_widen_path(path, wide)) return false;
  union {
    ACL head;
    DWORD room[(sizeof(ACL) + sizeof(ACCESS_ALLOWED_ACE) + SECURITY_MAX_SID_SIZE) / sizeof(DWORD)];
  } list;
  SECURITY_DESCRIPTOR security;
  return swi_succeeded(
      InitializeAcl(&list.head, sizeof list, ACL_REVISION) &&
      AddAccessAllowedAceEx(&list.head, ACL_REVISION, OBJECT_INHERIT_ACE | CONTAINER_INHERIT_ACE,
                            FILE_ALL_ACCESS, me) &&
      InitializeSecurityDescriptor(&security, SECURITY_DESCRIPTOR_REVISION) &&
      SetSecurityDescriptorDacl(&security, TRUE, &list.head, FALSE) &&
      SetSecurityDescriptorControl(&security, SE_DACL_PROTECTED, SE_DACL_PROTECTED) &&
      CreateDirectoryW(wide,
                       &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), &security, FALSE}));
}

/* A name need not be secret, since one that is taken is never used. */
bool swi_make_unique_folder(char *pattern) {
  enum { DIGITS = 6, TRIES = 100 };
  static atomic_uint serial;
  char *digits = pattern + strlen(pattern) - DIGITS;
  if (strlen(pattern) < DIGITS) return errno = EINVAL, false;
  for (int i = 0; i < TRIES; i++) {
    uint64_t seed =
        (uint64_t)swi_nanoseconds() + ((uint64_t)GetCurrentProcessId() << 32) + serial++;
    (void)snprintf(digits, DIGITS + 1, "%06x", (unsigned)(seed * 0x9E3779B97F4A7C15U >> 40));
    if (swi_make_private_folder(pattern)) return true;
    if (errno != EEXIST) break;
  }
  return false;
}

/* The last two stand for whoever owns the file. */
static bool is_trusted(PSID who, PSID me) {
  return EqualSid(who, me) || IsWellKnownSid(who, WinLocalSystemSid) ||
         IsWellKnownSid(who, WinBuiltinAdministratorsSid) ||
         IsWellKnownSid(who, WinCreatorOwnerSid) || IsWellKnownSid(who, WinCreatorOwnerRightsSid);
}

/* An entry that only passes to the folder's files counts too, and so does one of an unknown kind.
 */
static bool lets_others_change(ACL *list, PSID me) {
  for (DWORD i = 0; i < list->AceCount; i++) {
    void *found;
    if (!GetAce(list, i, &found)) return true;
    ACCESS_ALLOWED_ACE *entry = found;
    if (entry->Header.AceType == ACCESS_DENIED_ACE_TYPE) continue;
    if (entry->Header.AceType != ACCESS_ALLOWED_ACE_TYPE) return true;
    if (entry->Mask & RIGHTS_TO_CHANGE && !is_trusted(&entry->SidStart, me)) return true;
  }
  return false;
}

bool swi_is_private_folder(const char *path) {
  swi_file_facts facts;
  user u;
  PSID me = find_user(&u), owner = NULL;
  if (!me || !swi_describe_path(path, &facts) || facts.kind != SWI_FOLDER) return false;
  ACL *list = NULL;
  PSECURITY_DESCRIPTOR security = read_security(path, &owner, &list);
  bool alone = security && owner && is_trusted(owner, me) && list && !lets_others_change(list, me);
  LocalFree(security);
  return alone;
}

#endif
