; Installs Neurodraw for one user. installer.py defines the names in capitals that are not defined here.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
Name Neurodraw
OutFile "${OUTPUT}"
BrandingText "Neurodraw ${VERSION}"

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include StrFunc.nsh
!include WinVer.nsh
${Using:StrFunc} StrStr

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Neurodraw"
!define UNINSTALLER "Uninstall Neurodraw.exe"
!define SHORTCUT "$SMPROGRAMS\Neurodraw.lnk"
!define PYTHON '"$INSTDIR\runtime\python.exe"'
!define ICON "runtime\neurodraw.ico"
!define KERNELS "$LOCALAPPDATA\neurodraw\Cache\neurodraw-kernels"
!define /ifndef PBS_MARQUEE 0x08
!define /math LONGEST_FOLDER 258 - ${LONGEST_PATH}

InstallDir "$LOCALAPPDATA\Programs\Neurodraw"
InstallDirRegKey HKCU "${KEY}" InstallLocation

VIProductVersion "${VERSION}.0"
VIAddVersionKey /LANG=0 ProductName Neurodraw
VIAddVersionKey /LANG=0 FileDescription "Neurodraw's installer"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

!define MUI_ICON "${FILES}/runtime/neurodraw.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_DIRECTORYPAGE_TEXT_TOP "$(Welcome)"
!define MUI_PAGE_CUSTOMFUNCTION_LEAVE CheckFolder
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_TITLE "$(Ready)"
!define MUI_FINISHPAGE_TEXT "$(WhereItIs)"
!define MUI_FINISHPAGE_RUN
!define MUI_FINISHPAGE_RUN_FUNCTION OpenWindow
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(WorkStays)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Russian

!macro Text name english russian
    LangString ${name} ${LANG_ENGLISH} "${english}"
    LangString ${name} ${LANG_RUSSIAN} "${russian}"
!macroend
!insertmacro Text Welcome \
    "Neurodraw will be installed for you alone, so no administrator is needed. It takes a few minutes." \
    "Neurodraw будет установлен только для вас, поэтому права администратора не нужны. Это займёт несколько минут."
!insertmacro Text Preparing "Preparing Neurodraw for this computer" "Настройка Neurodraw под этот компьютер"
!insertmacro Text OnlyOnce \
    "This takes a few minutes, only this once." "Это займёт несколько минут, только один раз."
!insertmacro Text Ready "Neurodraw is ready" "Neurodraw готов к работе"
!insertmacro Text WhereItIs \
    "You will find it in the Start menu.$\n$\nThe command neurodraw works in any terminal that you open from now on." \
    "Вы найдёте его в меню «Пуск».$\n$\nКоманда neurodraw работает в любом терминале, открытом после установки."
!insertmacro Text WorkStays \
    "Neurodraw will be removed. Your networks, tables and settings stay where they are." \
    "Neurodraw будет удалён. Ваши сети, таблицы и настройки останутся на месте."
!insertmacro Text RemovingOld "Removing the earlier version" "Удаляется прежняя версия"
!insertmacro Text OldWindows \
    "Neurodraw needs Windows 10 or newer." "Для Neurodraw нужна Windows 10 или новее."
!insertmacro Text StillOpen \
    "Neurodraw is open. Save your work, close it, and try again." \
    "Neurodraw открыт. Сохраните работу, закройте его и повторите попытку."
!insertmacro Text BadName \
    "Choose a folder whose path has at most ${LONGEST_FOLDER} characters and no semicolon." \
    "Выберите папку, путь к которой не длиннее ${LONGEST_FOLDER} знаков и не содержит точки с запятой."
!insertmacro Text Taken \
    "Another program is in $INSTDIR. Choose another folder." \
    "В папке $INSTDIR находится другая программа. Выберите другую папку."
!insertmacro Text ReadOnly \
    "You are not allowed to write to $INSTDIR. Choose another folder." \
    "У вас нет прав на запись в папку $INSTDIR. Выберите другую папку."
!insertmacro Text DoesNotRun \
    "Neurodraw is installed, but it failed its first run on this computer. Click Show details for the cause." \
    "Neurodraw установлен, но первый запуск на этом компьютере не удался. Причина видна по кнопке «Детали»."

!macro Refuse message
    MessageBox MB_ICONSTOP "$(${message})" /SD IDOK
    Abort
!macroend

; Windows lets nobody write to a program that is running.
!macro WaitUntilClosed folder
    ${DoWhile} ${FileExists} "${folder}\runtime\zlib.dll"
        ClearErrors
        FileOpen $0 "${folder}\runtime\zlib.dll" a
        FileClose $0
        ${IfNot} ${Errors}
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDRETRY`
            Abort
        ${EndIf}
    ${Loop}
!macroend

!macro EditPath action
    nsExec::ExecToLog '${PYTHON} "$INSTDIR\runtime\user_path.py" ${action} "$INSTDIR\command"'
    Pop $0
    SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

Function .onInit
    ${IfNot} ${AtLeastWin10}
        !insertmacro Refuse OldWindows
    ${EndIf}
FunctionEnd

Function CheckFolder
    StrLen $0 $INSTDIR
    ${StrStr} $1 $INSTDIR ";"
    ${If} $0 > ${LONGEST_FOLDER}
    ${OrIf} $1 != ""
        !insertmacro Refuse BadName
    ${EndIf}
    ${If} ${FileExists} "$INSTDIR\runtime\python.exe"
    ${AndIfNot} ${FileExists} "$INSTDIR\${UNINSTALLER}"
        !insertmacro Refuse Taken
    ${EndIf}
    ClearErrors
    CreateDirectory $INSTDIR
    GetTempFileName $0 $INSTDIR
    ${If} ${Errors}
        !insertmacro Refuse ReadOnly
    ${EndIf}
    Delete $0
FunctionEnd

; Files that only the earlier version had would be left among the new ones, and its uninstaller knows them.
!macro RemoveEarlier folder
    ${If} ${FileExists} "${folder}\${UNINSTALLER}"
        DetailPrint "$(RemovingOld)"
        !insertmacro WaitUntilClosed "${folder}"
        SetDetailsPrint listonly
        ExecWait '"${folder}\${UNINSTALLER}" /S /UPGRADE _?=${folder}'
        SetDetailsPrint both
        Delete "${folder}\${UNINSTALLER}"
        RMDir "${folder}"
    ${EndIf}
!macroend

Function OpenWindow
    ExecShell "" "${SHORTCUT}"
FunctionEnd

Section
    Call CheckFolder ; A silent installation shows no pages.
    ReadRegStr $R0 HKCU "${KEY}" InstallLocation
    ${If} $R0 != ""
        !insertmacro RemoveEarlier $R0
    ${EndIf}
    !insertmacro RemoveEarlier $INSTDIR

    ; This comes first, so that an installation that is cut short can be removed too.
    SetOutPath $INSTDIR
    WriteUninstaller "$INSTDIR\${UNINSTALLER}"
    WriteRegStr HKCU "${KEY}" DisplayName Neurodraw
    WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${KEY}" DisplayIcon "$INSTDIR\${ICON}"
    WriteRegStr HKCU "${KEY}" InstallLocation $INSTDIR
    WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
    WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
    WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KILOBYTES}
    WriteRegDWORD HKCU "${KEY}" NoModify 1
    WriteRegDWORD HKCU "${KEY}" NoRepair 1

    File /r "${FILES}/*"
    !insertmacro EditPath add
    SetOutPath $DOCUMENTS ; The shortcut starts there, and so do the window's file dialogs.
    CreateShortcut "${SHORTCUT}" "$INSTDIR\runtime\pythonw.exe" "-m neurodraw.cli.without_console" "$INSTDIR\${ICON}"

    ; Kernels are machine code for the very processor that runs them, so they cannot come ready-made.
    !insertmacro MUI_HEADER_TEXT "$(Preparing)" ""
    DetailPrint "$(OnlyOnce)"
    SetDetailsPrint listonly
    ${NSD_AddStyle} $mui.InstFilesPage.ProgressBar ${PBS_MARQUEE}
    SendMessage $mui.InstFilesPage.ProgressBar ${PBM_SETMARQUEE} 1 30
    nsExec::ExecToLog '${PYTHON} -m neurodraw.core.precompile'
    Pop $0
    ${If} $0 == 0
        ; Python compiles each file at its first import, which would slow the first start.
        nsExec::ExecToLog '${PYTHON} -c "import neurodraw.gui.application, polars"'
        Pop $0
    ${EndIf}
    SendMessage $mui.InstFilesPage.ProgressBar ${PBM_SETMARQUEE} 0 0
    ${If} $0 != 0
        !insertmacro Refuse DoesNotRun
    ${EndIf}
SectionEnd

Section Uninstall
    !insertmacro WaitUntilClosed $INSTDIR
    ${If} ${FileExists} "$INSTDIR\runtime\user_path.py"
        !insertmacro EditPath remove
    ${EndIf}
    !include "${REMOVAL}"
    Delete "$INSTDIR\${UNINSTALLER}"
    RMDir $INSTDIR
    Delete "${SHORTCUT}"
    DeleteRegKey HKCU "${KEY}"

    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 /UPGRADE $1
    ${If} ${Errors} ; A new version keeps the kernels, in case they are still the same.
        RMDir /r "${KERNELS}"
    ${EndIf}
SectionEnd
